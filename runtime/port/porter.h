// Writes a shader in another format, and checks that the written files draw the same images.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "compat/formats/common/format.h"
#include "runtime/compare/measure/comparison.h"
#include "runtime/gl/device.h"

namespace mainimage {

struct PortJob {
  std::string target;  // The name of a format that has a writer.
  std::string folder;
  PortSettings settings;
  bool usesSubfolders = false;  // Each shader gets a folder of its own within `folder`.
  bool mayReplace = false;
  bool usesStandIns = false;
  bool skipsCheck = false;
};

struct PortResult {
  std::string entry;  // The file to open. It is empty if nothing was written.
  std::optional<compare::Comparison> comparison;
  Diagnostics diagnostics;
};

class Porter {
 public:
  /// `device` is called for each check, and may throw Error where there is no driver.
  Porter(PortJob job, MediaLibrary media, std::function<const gl::Device&()> device);

  /// Throws Error. `result` then holds what was done before the error.
  void port(Shader shader, PortResult& result);

 private:
  [[nodiscard]] std::filesystem::path folderFor(const Shader& shader);
  void check(const Shader& original, PortResult& result) const;

  PortJob job_;
  const PortWriter& writer_;
  MediaLibrary media_;
  std::function<const gl::Device&()> device_;
  std::set<std::string> usedNames_;  // These are lower case, since some file systems ignore case.
};

/// Writes all files or none. Unless `mayReplace`, throws InputError if one exists with other contents.
void savePort(const PortFiles& files, const std::filesystem::path& folder, bool mayReplace);

}  // namespace mainimage
