// Keeps a command from writing over a file that it reads, under whatever path or link.
#pragma once

#include <filesystem>

namespace mainimage {

/// Inputs are remembered only while one of these lives. main() has one, and the library has none.
class InputProtection {
 public:
  InputProtection();
  ~InputProtection();
  InputProtection(const InputProtection&) = delete;
  InputProtection& operator=(const InputProtection&) = delete;
};

/// readFile() calls this. Call it for a file that is read later, or by other means such as ffmpeg.
/// Any thread may call these functions.
void protectInput(const std::filesystem::path& path);

[[nodiscard]] bool isProtectedInput(const std::filesystem::path& path);

/// Throws InputError if `output` is a protected input. PendingFile calls this, so call it only to refuse
/// an output before the work starts, or before replacing a file by other means.
void checkNotAnInput(const std::filesystem::path& output);
/// Does the same for the file that the shell has opened as standard output, as with ">>".
void checkStandardOutputIsNotAnInput();

}  // namespace mainimage
