#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace mainimage {

/// Throws InputError if the file is unreadable or past limits::kMaxFileBytes.
[[nodiscard]] std::string readFile(const std::filesystem::path& path);

/// As readFile, for an open stream that messages call `name`.
[[nodiscard]] std::string readStream(std::FILE* stream, const std::string& name);

/// A file that takes the place of `target` only once it is whole, so a failure loses nothing.
/// A target that is a device or a pipe is written directly. Throws SystemError.
class PendingFile {
 public:
  explicit PendingFile(const std::filesystem::path& target);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  /// Where to write: a hidden file beside the target, which exists from the start.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Replaces the contents.
  void write(std::string_view bytes) const;
  void commit();

 private:
  [[noreturn]] void fail(int error) const;

  std::filesystem::path target_;
  std::filesystem::path path_;
};

/// Writes through a PendingFile.
void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// The value of an environment variable; empty if it is not set.
[[nodiscard]] std::string environmentValue(const char* name);

/// Our own XDG folders, which may not exist yet. Empty where the user has no home.
[[nodiscard]] std::filesystem::path cacheFolder();
[[nodiscard]] std::filesystem::path dataFolder();
[[nodiscard]] std::filesystem::path stateFolder();

}  // namespace mainimage
