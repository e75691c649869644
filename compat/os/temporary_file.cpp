#include "compat/os/temporary_file.h"

#include <fmt/format.h>

#include "compat/base/diagnostic.h"
#include "compat/os/libuv.h"
#include "compat/os/platform.h"

namespace mainimage {

void checkTemporaryFile(int result) {
  if (result >= 0) return;
  throw SystemError("unwritable", fmt::format("Cannot use a temporary file: {}. {} chooses their folder.",
                                              uv_strerror(result), kTemporaryFolderVariable));
}

std::string TemporaryFile::path() const {
  return pathOf(number());
}

// It does not use the file's position, which a read on another thread moves on Windows.
void ScratchFile::append(std::span<const std::byte> bytes) const {
  checkTemporaryFile(writeAll(file_.number(), bytes, fileStatus(file_.number()).st_size));
}

void ScratchFile::read(std::int64_t offset, std::span<std::byte> bytes) const {
  checkTemporaryFile(readSome(file_.number(), bytes, offset));
}

void ScratchFile::shorten(std::int64_t size) const {
  checkTemporaryFile(fileCall(uv_fs_ftruncate, file_.number(), size));
}

std::filesystem::path EmbeddedFile::path() const {
  std::call_once(opened_, [this] {
    const int file = file_.emplace(TemporaryFile::Storage::Memory).number();
    checkTemporaryFile(writeAll(file, std::as_bytes(std::span(bytes_))));
  });
  return file_->path();  // NOLINT(bugprone-unchecked-optional-access): call_once has set it.
}

}  // namespace mainimage
