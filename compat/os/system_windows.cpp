#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <malloc.h>
#include <uv.h>

#include <winternl.h>

#include <array>
#include <cstdlib>

#include "compat/base/pattern.h"
#include "compat/os/file_descriptor.h"
#include "compat/os/files.h"
#include "compat/os/system.h"
#include "compat/os/windows.h"

/// The C library has this for wmain(), but no header declares it.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int __wgetmainargs(int* count, wchar_t*** words, wchar_t*** environment, int expandsWildcards,
                              int* newMode);
extern "C" BYTE* NTAPI RtlGetCurrentPeb();  // NOLINT(readability-identifier-naming)

namespace mainimage {
namespace {

constexpr auto kStandardHandles =
    std::to_array<DWORD>({STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE});

/// mainimage.exe has no console of its own. It joins its parent's, and keeps any redirection.
void connectStandardStreams() {
  std::array<bool, 3> isGiven{};
  for (int stream = 0; stream <= kStandardError; ++stream)
    isGiven[stream] = GetFileType(handleOf(stream)) != FILE_TYPE_UNKNOWN;
  const bool hasConsole = GetConsoleCP() != 0 || AttachConsole(ATTACH_PARENT_PROCESS) != 0;
  for (int stream = 0; stream <= kStandardError; ++stream) {
    if (!isGiven[stream]) {
      const char* device = !hasConsole ? "NUL" : stream == kStandardInput ? "CONIN$" : "CONOUT$";
      if (const int opened = _open(device, _O_RDWR); opened != stream) {
        _dup2(opened, stream);
        _close(opened);
      }
    }
    _setmode(stream, _O_BINARY);
    SetStdHandle(kStandardHandles[stream], handleOf(stream));
  }
  if (DWORD mode = 0; GetConsoleMode(handleOf(kStandardError), &mode) != 0)
    SetConsoleMode(handleOf(kStandardError), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/// The manifest allows long paths only where an administrator has too. This sets the flag that both together
/// would set, as Go's runtime does.
void allowLongPaths() {
  constexpr std::size_t kFlagsOffset = 3;
  constexpr BYTE kIsLongPathAware = 0x80;
  RtlGetCurrentPeb()[kFlagsOffset] |= kIsLongPathAware;
}

}  // namespace

void setUpProgram() {
  SetDllDirectoryW(L"");  // No DLL is loaded from the current folder, which may have come with a shader.
  // A dialog about a crash would keep the process from ending, and so from being restarted.
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  _set_error_mode(_OUT_TO_STDERR);
  allowLongPaths();
  connectStandardStreams();
}

std::vector<std::string> programArguments(int /*count*/, char** /*words*/) {
  return ownCommandLine();
}

void showErrorWithoutConsole(const std::string& text) {
  STARTUPINFOW startup{};
  GetStartupInfoW(&startup);
  if (GetConsoleCP() == 0 && (startup.dwFlags & STARTF_USESTDHANDLES) == 0 &&
      GetFileType(handleOf(kStandardError)) == FILE_TYPE_CHAR)
    MessageBoxW(nullptr, toWide(text).c_str(), L"mainimage", MB_OK | MB_ICONERROR);
}

void guardDriverCache() {}

// ChildProcess has put this process into a job that ends with the parent.
void becomeSupervisedProcess(int /*parentId*/, const char* /*name*/) {
  SetConsoleCtrlHandler(nullptr, TRUE);
}

int ownProcessId() {
  return uv_os_getpid();
}

// Windows' shells leave it to the program to expand wildcards.
std::vector<std::string> ownCommandLine() {
  static const std::vector<std::string> commandLine = [] {
    int count = 0;
    wchar_t** words = nullptr;
    wchar_t** environment = nullptr;
    int newMode = 0;
    __wgetmainargs(&count, &words, &environment, TRUE, &newMode);
    std::vector<std::string> converted;
    for (const wchar_t* word : std::span(words, count)) converted.push_back(toUtf8(word));
    return converted;
  }();
  return commandLine;
}

// Both cmd and PowerShell read double quotes. Only PowerShell knows the backtick, but without it a file's
// name could run a command there.
std::string shellQuoted(const std::string& word) {
  static const Pattern plain(R"(\A([\w/\\][\w./\\:=+-]*|\.[/\\][\w./\\-]*|-[\w-]*)\z)");
  if (plain.isIn(word)) return word;
  const std::string escaped = absl::StrReplaceAll(
      word, {{"\"", "\"\""}, {"$", "`$"}, {"`", "``"}, {"“", "`“"}, {"”", "`”"}, {"„", "`„"}});
  const std::size_t lastBackslashes = word.size() - (word.find_last_not_of('\\') + 1);
  return '"' + escaped + std::string(lastBackslashes, '\\') + '"';
}

void trimHeap() {
  _heapmin();
}

std::tm localTimeOf(std::time_t time) {
  std::tm fields{};
  localtime_s(&fields, &time);
  return fields;
}

void reloadTimeZone() {
  _tzset();
}

bool canPrint() {
  // A console takes no text while the user is selecting some.
  CONSOLE_SELECTION_INFO selection{};
  return !isTerminal(kStandardError) || GetConsoleSelectionInfo(&selection) == 0 ||
         selection.dwFlags == CONSOLE_NO_SELECTION;
}

void notifyServiceManager(const std::string& /*text*/) {}

std::set<std::string> connectedDisplays() {
  std::set<std::string> names;
  DISPLAY_DEVICEW display = {.cb = sizeof display};
  for (DWORD index = 0; EnumDisplayDevicesW(nullptr, index, &display, 0) != 0; ++index) {
    if ((display.StateFlags & DISPLAY_DEVICE_ATTACHED_TO_DESKTOP) != 0)
      names.insert(toUtf8(display.DeviceName));
  }
  return names;
}

}  // namespace mainimage
