#include <fmt/xchar.h>
#include <uv.h>

#include <psapi.h>

#include <cctype>
#include <csignal>
#include <list>

#include "compat/os/platform.h"
#include "compat/os/session_end_windows.h"
#include "compat/os/windows.h"

namespace mainimage {
namespace {

/// Calls a function on a thread of the system whenever a named event is set.
class StopEvent {
 public:
  StopEvent(int signal, std::function<void(int)> onSignal)
      : signal_(signal),
        onSignal_(std::move(onSignal)),
        event_(CreateEventW(nullptr, FALSE, FALSE, stopEventName(uv_os_getpid(), signal).c_str())) {
    RegisterWaitForSingleObject(&wait_, event_.get(), call, this, INFINITE, WT_EXECUTEDEFAULT);
  }
  ~StopEvent() { UnregisterWaitEx(wait_, INVALID_HANDLE_VALUE); }  // This waits for a running call.

 private:
  static void CALLBACK call(void* self, BOOLEAN /*hasTimedOut*/) {
    const auto* event = static_cast<const StopEvent*>(self);
    event->onSignal_(event->signal_);
  }

  int signal_;
  std::function<void(int)> onSignal_;
  Handle event_;
  HANDLE wait_ = nullptr;
};

}  // namespace

const char* const kCurlLibrary = "libcurl-4.dll";
const char* const kTemporaryFolderVariable = "TMP";

std::wstring toWide(std::string_view text) {
  const auto length = static_cast<int>(text.size());
  std::wstring wide(length, L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), length, wide.data(), length));
  return wide;
}

std::string toUtf8(std::wstring_view text) {
  const auto length = static_cast<int>(text.size());
  std::string bytes(3 * text.size(), '\0');
  bytes.resize(
      WideCharToMultiByte(CP_UTF8, 0, text.data(), length, bytes.data(), 3 * length, nullptr, nullptr));
  return bytes;
}

std::filesystem::path moduleFile(HMODULE module) {
  return textFrom([&](wchar_t* text, DWORD size) { return GetModuleFileNameW(module, text, size); });
}

std::wstring stopEventName(int processId, int signal) {
  return fmt::format(L"Local\\mainimage-{}-signal-{}", processId, signal);
}

std::string errorText(int code) {
  std::string text = uv_strerror(code);
  text.at(0) = static_cast<char>(std::toupper(text.at(0)));
  return text;
}

int writeText(int descriptor, std::string_view text) {
  // A console takes bytes in its own code page, which is the shell's to choose.
  if (!isTerminal(descriptor)) return writeAll(descriptor, std::as_bytes(std::span(text)));
  const std::wstring wide = toWide(text);
  DWORD written = 0;
  const bool isWritten = WriteConsoleW(handleOf(descriptor), wide.data(), static_cast<DWORD>(wide.size()),
                                       &written, nullptr) != 0;
  return isWritten ? 0 : uv_translate_sys_error(GetLastError());
}

std::vector<int> stopSignalNumbers() {
  // libuv reports Ctrl-C as SIGINT, Ctrl-Break as SIGBREAK, and a closing console as SIGHUP.
  return {SIGINT, SIGTERM, SIGHUP, SIGBREAK};
}

std::shared_ptr<void> listenForSentSignals(const std::function<void(int)>& onSignal) {
  struct Listeners {
    explicit Listeners(const std::function<void(int)>& call) : sessionEnd(std::bind_front(call, SIGTERM)) {
      for (const int signal : stopSignalNumbers()) events.emplace_back(signal, call);
    }

    SessionEndListener sessionEnd;
    std::list<StopEvent> events;
  };
  return std::make_shared<Listeners>(onSignal);
}

std::filesystem::path ownSharedLibrary() {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     reinterpret_cast<const wchar_t*>(&kCurlLibrary), &module);
  return module == GetModuleHandleW(nullptr) ? std::filesystem::path() : moduleFile(module);
}

void limitOwnResources(std::chrono::seconds cpuTime, std::size_t bytes) {
  PROCESS_MEMORY_COUNTERS used{};
  GetProcessMemoryInfo(GetCurrentProcess(), &used, sizeof used);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_TIME | JOB_OBJECT_LIMIT_PROCESS_MEMORY;
  limits.BasicLimitInformation.PerProcessUserTimeLimit.QuadPart =
      std::chrono::nanoseconds(cpuTime).count() / 100;
  limits.ProcessMemoryLimit = used.PagefileUsage + bytes;
  const Handle job(CreateJobObjectW(nullptr, nullptr));  // It lasts as long as a process is in it.
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(job.get(), GetCurrentProcess());
}

}  // namespace mainimage
