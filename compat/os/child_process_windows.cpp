// uv_spawn is not used on Windows, where it looks for a program in the current folder, and lets a child
// inherit the handles that another thread has made for another child.
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <uv.h>

#include <psapi.h>

#include <algorithm>
#include <cstring>

#include "compat/base/diagnostic.h"
#include "compat/os/child_process.h"
#include "compat/os/files.h"
#include "compat/os/platform.h"
#include "compat/os/windows.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

/// Finds only an .exe or .com file, because cmd would read the arguments of a script as commands. The current
/// folder is not searched, since it may have come with a downloaded shader.
fs::path findProgram(const std::string& name) {
  if (name == kOwnProgram) return moduleFile();
  fs::path file = name;
  if (_wcsicmp(file.extension().c_str(), L".exe") != 0 && _wcsicmp(file.extension().c_str(), L".com") != 0)
    file += ".exe";
  if (file.has_parent_path()) return file;
  std::vector<fs::path> folders = {moduleFile().parent_path(), ownSharedLibrary().parent_path()};
  for (std::string folder : std::vector<std::string>(absl::StrSplit(environmentValue("PATH"), ';'))) {
    std::erase(folder, '"');
    folders.emplace_back(toWide(folder));
  }
  for (const fs::path& folder : folders) {
    if (std::error_code ignored; folder.has_root_directory() && fs::is_regular_file(folder / file, ignored))
      return folder / file;
  }
  const char* advice =
      name == "ffmpeg" || name == "ffprobe"
          ? "Run \"winget install Gyan.FFmpeg\", or get it from https://ffmpeg.org/download.html "
            "and put ffmpeg.exe and ffprobe.exe beside this program."
          : "Install it, or put it on the PATH.";
  throw SystemError("no-program", fmt::format("This needs the program {}. {}", name, advice));
}

/// Quotes a word so that the child's C library reads it back unchanged.
std::string quotedArgument(std::string_view word) {
  if (!word.empty() && word.find_first_of(" \t\n\v\"*?") == std::string_view::npos) return std::string(word);
  std::string quoted = "\"";
  std::size_t backslashes = 0;  // They are doubled only before a quote.
  for (const char c : word) {
    if (c == '"') quoted.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    quoted += c;
  }
  return quoted.append(backslashes, '\\') + '"';
}

/// Returns a copy of the descriptor's handle that a child can inherit, or the null device.
Handle inheritableHandle(int descriptor) {
  const HANDLE self = GetCurrentProcess();
  HANDLE copy = nullptr;
  if (descriptor >= 0 &&
      DuplicateHandle(self, handleOf(descriptor), self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS))
    return Handle(copy);
  SECURITY_ATTRIBUTES inherited = {sizeof inherited, nullptr, TRUE};
  return Handle(CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                            &inherited, OPEN_EXISTING, 0, nullptr));
}

/// The C library takes its descriptors from this table: the count, a byte of flags for each, and the handles.
std::vector<BYTE> descriptorTable(const std::vector<HANDLE>& handles) {
  constexpr BYTE kOpen = 0x01;
  constexpr BYTE kPipe = 0x08;
  constexpr BYTE kDevice = 0x40;
  const auto count = static_cast<int>(handles.size());
  std::vector<BYTE> table(sizeof count + count * (1 + sizeof(HANDLE)));
  std::memcpy(table.data(), &count, sizeof count);
  std::ranges::transform(handles, table.begin() + sizeof count, [](HANDLE handle) -> BYTE {
    const DWORD type = GetFileType(handle);
    return kOpen | (type == FILE_TYPE_PIPE ? kPipe : type == FILE_TYPE_CHAR ? kDevice : 0);
  });
  std::memcpy(table.data() + sizeof count + count, handles.data(), count * sizeof(HANDLE));
  return table;
}

/// Starts a suspended process that inherits `streams` and nothing else. Throws SystemError.
PROCESS_INFORMATION createProcess(const fs::path& program, std::wstring commandLine, std::vector<int> streams,
                                  DWORD flags) {
  streams.resize(std::max<std::size_t>(streams.size(), 3), -1);
  std::vector<Handle> copies;
  std::vector<HANDLE> handles;
  handles.reserve(streams.size());
  for (const int stream : streams) handles.push_back(copies.emplace_back(inheritableHandle(stream)).get());
  std::vector<BYTE> table = descriptorTable(handles);

  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<BYTE> attributes(size);
  STARTUPINFOEXW startup = {{.cb = sizeof startup,
                             .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                             .cbReserved2 = static_cast<WORD>(table.size()),
                             .lpReserved2 = table.data(),
                             .hStdInput = handles[0],
                             .hStdOutput = handles[1],
                             .hStdError = handles[2]},
                            reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
  InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
  UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, handles.data(),
                            handles.size() * sizeof(HANDLE), nullptr, nullptr);
  PROCESS_INFORMATION process{};
  CreateProcessW(program.c_str(), commandLine.data(), nullptr, nullptr, TRUE,
                 flags | CREATE_SUSPENDED | EXTENDED_STARTUPINFO_PRESENT, nullptr, nullptr,
                 &startup.StartupInfo, &process);
  const int error = uv_translate_sys_error(GetLastError());
  DeleteProcThreadAttributeList(startup.lpAttributeList);
  if (process.hProcess != nullptr) return process;
  throw SystemError("no-program", fmt::format("Cannot start {}: {}.", program.string(), errorText(error)));
}

}  // namespace

struct ChildProcess::Handles {
  Handle process;
  Handle job;  // Closing it ends the child and all that it has started, even if this process is killed.
  int sentSignal = 0;
};

void ChildProcess::start(const std::vector<std::string>& arguments, const std::vector<int>& streams,
                         Group group) {
  const fs::path program = findProgram(arguments.at(0));
  std::wstring commandLine = L'"' + program.native() + L'"';
  // As on other systems, a null character ends only its own word.
  for (const std::string& word : std::span(arguments).subspan(1))
    commandLine += L' ' + toWide(quotedArgument(word.c_str()));
  // A console program would open a window if it had no console to share.
  const bool sharesConsole = group == Group::Shared && GetConsoleCP() != 0;
  const PROCESS_INFORMATION process = createProcess(
      program, commandLine, streams,
      (sharesConsole ? 0 : CREATE_NO_WINDOW) | (group == Group::Own ? CREATE_NEW_PROCESS_GROUP : 0));
  const Handle thread(process.hThread);
  id_ = static_cast<int>(process.dwProcessId);
  handles_ = std::make_shared<Handles>();
  handles_->process.reset(process.hProcess);
  handles_->job.reset(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  SetInformationJobObject(handles_->job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(handles_->job.get(), process.hProcess);
  ResumeThread(process.hThread);
}

ChildProcess::~ChildProcess() {
  kill();
  waitFor(std::chrono::milliseconds(500));
}

void ChildProcess::kill(int signal) {
  if (reap(false)) return;
  const Handle listener(OpenEventW(EVENT_MODIFY_STATE, FALSE, stopEventName(id_, signal).c_str()));
  if (listener && SetEvent(listener.get()) != 0) return;
  if (TerminateProcess(handles_->process.get(), 128 + signal) != 0) handles_->sentSignal = signal;
  TerminateJobObject(handles_->job.get(), 128 + signal);
}

std::optional<ChildProcess::Result> ChildProcess::waitFor(std::chrono::milliseconds timeout) {
  WaitForSingleObject(handles_->process.get(),
                      static_cast<DWORD>(std::max<std::int64_t>(timeout.count(), 0)));
  reap(false);
  return result_;
}

bool ChildProcess::reap(bool blocks) {
  if (result_) return true;
  const HANDLE process = handles_->process.get();
  if (WaitForSingleObject(process, blocks ? INFINITE : 0) == WAIT_TIMEOUT) return false;
  DWORD status = 0;
  GetExitCodeProcess(process, &status);
  PROCESS_MEMORY_COUNTERS memory{};
  GetProcessMemoryInfo(process, &memory, sizeof memory);
  const bool hasCrashed = status >> 28 == 0xC;  // The status is then the code of the exception.
  const bool wasKilled = handles_->sentSignal != 0 && status == 128U + handles_->sentSignal;
  result_ = {.succeeded = status == 0,
             .errorText = hasCrashed  ? fmt::format("crashed with the exception 0x{:08X}", status)
                          : wasKilled ? "was killed"
                                      : fmt::format("ended with status {}", static_cast<int>(status)),
             .status = static_cast<int>(status),
             .wasSignalled = hasCrashed || wasKilled,
             .peakMemoryBytes = memory.PeakWorkingSetSize};
  return true;
}

std::size_t ChildProcess::memoryBytes() const {
  PROCESS_MEMORY_COUNTERS memory{};
  GetProcessMemoryInfo(handles_->process.get(), &memory, sizeof memory);
  return std::max(memory.PagefileUsage, memory.WorkingSetSize);
}

}  // namespace mainimage
