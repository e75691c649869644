// These files have no name, so not even a crash leaves one behind. Both classes throw SystemError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <span>
#include <string>

#include "compat/os/file_descriptor.h"

namespace mainimage {

/// A file in the temporary folder. One thread may append while others read.
class ScratchFile {
 public:
  ScratchFile();

  void append(std::span<const std::byte> bytes) const;
  /// Leaves the part of `bytes` that lies past the file's end unchanged.
  void read(std::int64_t offset, std::span<std::byte> bytes) const;
  void shorten(std::int64_t size) const;
  /// A child process can open the file by this path, while this object lives.
  [[nodiscard]] std::string path() const;

 private:
  FileDescriptor file_;
};

/// A media file that came inside a shader's own file. It never touches the disk, so no other shader can
/// read it. Threads may share one.
class EmbeddedFile {
 public:
  explicit EmbeddedFile(std::string bytes) : bytes_(std::move(bytes)) {}

  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  /// This process and its children can open the file by this path, while this object lives.
  [[nodiscard]] std::filesystem::path path() const;

 private:
  std::string bytes_;
  mutable std::once_flag opened_;
  mutable FileDescriptor file_;
};

}  // namespace mainimage
