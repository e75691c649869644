#include "compat/os/embedded_file.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compat/base/diagnostic.h"

namespace mainimage {

std::filesystem::path EmbeddedFile::path() const {
  std::call_once(opened_, [this] {
    memory_ = FileDescriptor(memfd_create("embedded", MFD_CLOEXEC));
    if (memory_.number() < 0 || writeAll(memory_.number(), std::as_bytes(std::span(bytes_))) != 0)
      throw SystemError("out-of-memory", "there is no room for the media embedded in the shader");
  });
  return fmt::format("/proc/{}/fd/{}", getpid(), memory_.number());
}

}  // namespace mainimage
