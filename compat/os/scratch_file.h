#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "compat/os/child_process.h"

namespace mainimage {

/// A file without a name in the temporary folder, so that not even a crash leaves it behind.
/// One thread may append while others read. Throws SystemError.
class ScratchFile {
 public:
  ScratchFile();

  void append(std::span<const std::byte> bytes) const;
  /// What lies past the end is left as it was.
  void read(std::int64_t offset, std::span<std::byte> bytes) const;
  void shorten(std::int64_t size) const;

  /// By this a child process can open it, while this object lives.
  [[nodiscard]] std::string path() const;

 private:
  FileDescriptor file_;
};

}  // namespace mainimage
