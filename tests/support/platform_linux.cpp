#include <fcntl.h>
#include <sys/mman.h>

#include <cstdlib>

#include "tests/support/platform.h"

namespace mainimage::test {

void setVariable(const std::string& name, const std::string& value) {
  value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
}

bool reserveMemory(std::size_t bytes) {
  return mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
}

FileDescriptor openInput(const std::filesystem::path& path) {
  return FileDescriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

ChildProcess startProgram(const Words& arguments, const ProcessOptions& options,
                          const std::vector<int>& streams) {
  Words words = {"env", "-C", options.folder.string()};
  words.insert(words.end(), options.environment.begin(), options.environment.end());
  words.insert(words.end(), arguments.begin(), arguments.end());
  return {words, streams, ChildProcess::Group::Shared};
}

ProcessResult runInShell(const std::string& command, const TempFolder& folder) {
  return run({"sh", "-c", "PATH=${0%/*}:$PATH; " + command, MAINIMAGE_PROGRAM}, {.folder = folder.path()});
}

}  // namespace mainimage::test
