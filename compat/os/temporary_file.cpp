#include "compat/os/temporary_file.h"

#include <fmt/format.h>

#include "compat/base/diagnostic.h"
#include "compat/os/libuv.h"
#include "compat/os/platform.h"

namespace mainimage {
namespace {

int checkScratch(int result) {
  if (result >= 0) return result;
  throw SystemError("unwritable", fmt::format("Cannot use a temporary file: {}. TMPDIR chooses their folder.",
                                              uv_strerror(result)));
}

}  // namespace

ScratchFile::ScratchFile() {
  std::error_code error;
  const std::string pattern = (std::filesystem::temp_directory_path(error) / "mainimage-XXXXXX").string();
  checkScratch(uv_translate_sys_error(error.value()));
  uv_fs_t request;
  file_ = FileDescriptor(uv_fs_mkstemp(nullptr, &request, pattern.c_str(), nullptr));
  if (file_.number() >= 0) fileCall(uv_fs_unlink, request.path);
  uv_fs_req_cleanup(&request);
  checkScratch(file_.number());
}

void ScratchFile::append(std::span<const std::byte> bytes) const {
  checkScratch(writeAll(file_.number(), bytes));
}

void ScratchFile::read(std::int64_t offset, std::span<std::byte> bytes) const {
  checkScratch(readSome(file_.number(), bytes, offset));
}

void ScratchFile::shorten(std::int64_t size) const {
  checkScratch(fileCall(uv_fs_ftruncate, file_.number(), size));
}

std::string ScratchFile::path() const {
  return pathOf(file_.number());
}

std::filesystem::path EmbeddedFile::path() const {
  std::call_once(opened_, [this] { file_ = memoryFile(bytes_); });
  return pathOf(file_.number());
}

}  // namespace mainimage
