#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace mainimage::test {

/// A new folder that goes away with this object.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string operator/(const std::filesystem::path& name) const {
    return (path_ / name).make_preferred().string();
  }

  /// Makes any folders on the way, and returns the file's path.
  std::string write(const std::filesystem::path& name, std::string_view bytes) const;
  /// Makes a symbolic link. Returns false where the C++ library cannot, as on Windows.
  bool link(const std::string& name, const std::filesystem::path& target) const;

 private:
  std::filesystem::path path_;
};

/// Replaces what this system does not allow in a file's name with underscores.
[[nodiscard]] std::string allowedName(const std::string& name);

/// A file of the project.
[[nodiscard]] std::string projectFile(const std::string& name);

/// A file of the third-party material that may lie in ../shared.
[[nodiscard]] std::string sharedFile(const std::string& name);

#define SKIP_WITHOUT_SHARED() \
  if (!std::filesystem::exists(mainimage::test::sharedFile("corpus"))) GTEST_SKIP() << "../shared is absent"

}  // namespace mainimage::test
