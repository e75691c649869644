// Only files named *_windows.cpp include this.
#pragma once

#include <io.h>
#include <windows.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace mainimage {

struct CloseWindowsHandle {
  void operator()(HANDLE handle) const {
    if (handle != INVALID_HANDLE_VALUE) CloseHandle(handle);
  }
};
using Handle = std::unique_ptr<void, CloseWindowsHandle>;

/// Returns the handle that a descriptor owns, or INVALID_HANDLE_VALUE.
[[nodiscard]] inline HANDLE handleOf(int descriptor) {
  return descriptor < 0 ? INVALID_HANDLE_VALUE : reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
}

/// Both convert what is invalid to U+FFFD.
[[nodiscard]] std::wstring toWide(std::string_view text);
[[nodiscard]] std::string toUtf8(std::wstring_view text);

/// Returns the text that `call(buffer, capacity)` writes, or an empty one. Like most of Windows' functions,
/// it must return the length, or no less than the capacity if that is too small.
[[nodiscard]] std::wstring textFrom(const auto& call) {
  std::wstring text(MAX_PATH, L'\0');
  DWORD length = 0;
  while ((length = call(text.data(), static_cast<DWORD>(text.size()))) >= text.size())
    text.resize(2 * std::size_t{length});
  text.resize(length);
  return text;
}

/// Returns the file of a loaded DLL, or of the running program.
[[nodiscard]] std::filesystem::path moduleFile(HMODULE module = nullptr);

/// Returns the name of the event that stands for sending `signal` to a process.
[[nodiscard]] std::wstring stopEventName(int processId, int signal);

}  // namespace mainimage
