// The commands that the manual and each --help show.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace mainimage::test {

struct ShownCommand {
  std::string line;    // The shell command, without its comment.
  std::string name;    // Such as "render". It is "play" where none is named, and empty for --help.
  int status = 0;      // The expected exit status, from a comment "status N".
  bool canRun = true;  // It needs no device, and no other machine.

  [[nodiscard]] bool opensWindow() const;
};

[[nodiscard]] std::vector<std::string> commandNames();

/// What `mainimage NAME --help` prints.
[[nodiscard]] std::string helpOf(const std::string& name);

/// The lines of `sh` blocks that start with mainimage. A block after "<!-- not run: REASON -->" cannot run.
[[nodiscard]] std::vector<ShownCommand> commandsInPage(const std::string& markdown);
[[nodiscard]] std::vector<ShownCommand> commandsInHelp(const std::string& help);

/// The command's line, but with a small image and few frames.
[[nodiscard]] std::string quickVersionOf(const ShownCommand& command);

[[nodiscard]] std::vector<std::filesystem::path> manualPages();

}  // namespace mainimage::test
