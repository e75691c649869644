// What tests/support needs from the operating system. Each one implements it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tests/support/process.h"

namespace mainimage::test {

/// An empty value removes the variable.
void setVariable(const std::string& name, const std::string& value);

[[nodiscard]] FileDescriptor openInput(const std::filesystem::path& path);

/// Starts a program with the environment and the folder of `options`.
[[nodiscard]] ChildProcess startProgram(const Words& arguments, const ProcessOptions& options,
                                        const std::vector<int>& streams);

/// Runs a command as a user would type it in `folder`. In it, `mainimage` is the built program.
ProcessResult runInShell(const std::string& command, const TempFolder& folder);

/// Asks the system for memory, past any sanitizer's allocator, and keeps it.
[[nodiscard]] bool reserveMemory(std::size_t bytes);

}  // namespace mainimage::test
