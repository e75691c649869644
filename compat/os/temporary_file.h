// On Linux these files have no name, so not even a crash leaves one behind. On Windows the next run removes
// what a crash has left. All classes throw SystemError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "compat/os/file_descriptor.h"

namespace mainimage {

/// Throws SystemError if `result` is an error code.
void checkTemporaryFile(int result);

/// Returns whether this is the path of a TemporaryFile, which differs from run to run.
[[nodiscard]] bool isTemporaryPath(const std::filesystem::path& path);

/// A file that starts empty. Each operating system implements the constructor and the destructor.
class TemporaryFile {
 public:
  enum class Storage { Memory, Disk };

  explicit TemporaryFile(Storage storage);
  ~TemporaryFile();
  TemporaryFile(TemporaryFile&&) = delete;

  [[nodiscard]] int number() const { return file_.number(); }
  /// This process and its children can open the file by this path.
  [[nodiscard]] std::string path() const;

 private:
  FileDescriptor file_;
};

/// A file in the temporary folder. One thread may append while others read.
class ScratchFile {
 public:
  void append(std::span<const std::byte> bytes) const;
  /// Leaves the part of `bytes` that lies past the file's end unchanged.
  void read(std::int64_t offset, std::span<std::byte> bytes) const;
  void shorten(std::int64_t size) const;
  /// A child process can open the file by this path, while this object lives.
  [[nodiscard]] std::string path() const { return file_.path(); }

 private:
  TemporaryFile file_{TemporaryFile::Storage::Disk};
};

/// A media file that came inside a shader's own file. No other shader can read it.
/// Threads may share one.
class EmbeddedFile {
 public:
  explicit EmbeddedFile(std::string bytes) : bytes_(std::move(bytes)) {}

  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  /// This process and its children can open the file by this path, while this object lives.
  [[nodiscard]] std::filesystem::path path() const;

 private:
  std::string bytes_;
  mutable std::once_flag opened_;
  mutable std::optional<TemporaryFile> file_;
};

}  // namespace mainimage
