#include "compat/os/scratch_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>

#include "compat/base/diagnostic.h"

namespace mainimage {
namespace {

[[noreturn]] void failScratch(int error) {
  throw SystemError("unwritable", fmt::format("cannot use a temporary file: {}; TMPDIR chooses their folder",
                                              std::generic_category().message(error)));
}

}  // namespace

ScratchFile::ScratchFile() {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "mainimage-XXXXXX";
  if (error) failScratch(error.value());
  file_ = FileDescriptor(mkostemp(name.data(), O_CLOEXEC));
  if (file_.number() < 0) failScratch(errno);
  unlink(name.c_str());
}

void ScratchFile::append(std::span<const std::byte> bytes) const {
  if (const int error = writeAll(file_.number(), bytes)) failScratch(error);
}

void ScratchFile::read(std::int64_t offset, std::span<std::byte> bytes) const {
  if (pread(file_.number(), bytes.data(), bytes.size(), offset) < 0) failScratch(errno);
}

void ScratchFile::shorten(std::int64_t size) const {
  if (ftruncate(file_.number(), size) != 0) failScratch(errno);
}

std::string ScratchFile::path() const {
  return fmt::format("/proc/{}/fd/{}", getpid(), file_.number());
}

}  // namespace mainimage
