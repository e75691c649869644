#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <io.h>

#include <cstdlib>
#include <list>

#include "compat/os/files.h"
#include "compat/os/windows.h"
#include "tests/support/platform.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;

struct RestoreCurrentFolder {
  fs::path folder = fs::current_path();
  ~RestoreCurrentFolder() { fs::current_path(folder); }
};

}  // namespace

void setVariable(const std::string& name, const std::string& value) {
  _wputenv_s(fs::path(name).c_str(), fs::path(value).c_str());
}

bool reserveMemory(std::size_t bytes) {
  return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE) != nullptr;
}

FileDescriptor openInput(const fs::path& path) {
  return FileDescriptor(_wopen(path.c_str(), _O_RDONLY | _O_BINARY | _O_NOINHERIT));
}

// Windows has no `env` program, so the child inherits what this process sets for a moment.
ChildProcess startProgram(const Words& arguments, const ProcessOptions& options,
                          const std::vector<int>& streams) {
  std::list<ScopedVariable> variables;  // The last one set comes first, and is undone first.
  for (const std::string& entry : options.environment)
    variables.emplace_front(entry.substr(0, entry.find('=')), entry.substr(entry.find('=') + 1));
  const RestoreCurrentFolder restore;
  fs::current_path(options.folder);
  return {arguments, streams, ChildProcess::Group::Shared};
}

ProcessResult runInShell(const std::string& command, const TempFolder& folder) {
  // As an argument, the command's quotes would get backslashes, which cmd does not understand.
  folder.write("command.cmd", "@" + absl::StrReplaceAll(command, {{"%", "%%"}}) + "\r\n");
  const std::string programs = fs::absolute(MAINIMAGE_PROGRAM).parent_path().string();
  return run({"cmd", "/c", "command.cmd"},
             {.environment = {"PATH=" + programs + ';' + environmentValue("PATH")}, .folder = folder.path()});
}

}  // namespace mainimage::test
