#pragma once

#include <filesystem>
#include <mutex>
#include <string>

#include "compat/os/child_process.h"

namespace mainimage {

/// A media file that came inside a shader's own file. It never touches the disk, so no other shader can
/// meet it. Threads may share one.
class EmbeddedFile {
 public:
  explicit EmbeddedFile(std::string bytes) : bytes_(std::move(bytes)) {}

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

  /// Where this process and its children can open it, for as long as this object lives. Throws SystemError.
  [[nodiscard]] std::filesystem::path path() const;

 private:
  std::string bytes_;
  mutable std::once_flag opened_;
  mutable FileDescriptor memory_;
};

}  // namespace mainimage
