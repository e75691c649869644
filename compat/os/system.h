// Small services of the operating system that the program needs. Each operating system implements them.
#pragma once

#include <ctime>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace mainimage {

/// Prepares the standard streams, and makes a closed pipe or a full quota an error to report, not a fatal
/// signal. main() calls this first.
void setUpProgram();

/// Returns the arguments of main() in UTF-8, with the program's name first.
[[nodiscard]] std::vector<std::string> programArguments(int count, char** words);

/// Shows a dialog if the user could not see standard error, as after a double click on Windows.
void showErrorWithoutConsole(const std::string& text);

/// Returns where to save if the user did not choose the current folder, and otherwise an empty path.
[[nodiscard]] std::filesystem::path defaultSaveFolder();

/// Quotes a word if it needs that, for a command that the user may copy into the system's shell.
[[nodiscard]] std::string shellQuoted(const std::string& word);

/// Keeps a full disk from crashing Mesa, now or later. Call it before any thread or GL context is made.
void guardDriverCache();

/// Makes this process die with its parent, and be the OOM killer's first choice. The process then ignores
/// Ctrl-C, which the parent handles, and writes no core dump.
void becomeSupervisedProcess(int parentId, const char* name);

[[nodiscard]] int ownProcessId();
[[nodiscard]] std::vector<std::string> ownCommandLine();

/// Returns freed memory to the system. A driver's compiler frees megabytes that malloc would keep.
void trimHeap();

[[nodiscard]] std::tm localTimeOf(std::time_t time);
/// Makes localTimeOf() notice a change of the machine's time zone.
void reloadTimeZone();

/// Returns whether a line can be written to standard error without blocking.
[[nodiscard]] bool canPrint();

/// Returns the path for a LocalServer that only this user can reach, and creates its folder if asked to.
/// Throws SystemError if the folder exists but is open to other users.
[[nodiscard]] std::filesystem::path privateSocketPath(const std::string& name, bool createsFolder);

/// Sends a line such as "WATCHDOG=1" to systemd, if that started this process.
void notifyServiceManager(const std::string& text);

/// Returns the connectors that have a display plugged in, such as "card0-HDMI-A-1".
[[nodiscard]] std::set<std::string> connectedDisplays();

}  // namespace mainimage
