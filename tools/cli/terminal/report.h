// A command's output: its result, its diagnostics and its exit status.
#pragma once

#include <string>
#include <string_view>

#include "compat/base/diagnostic.h"
#include "compat/os/file_descriptor.h"

namespace mainimage {

enum ExitStatus : int { kSuccess = 0, kShaderFailed = 1, kBadInput = 2, kInconclusive = 3 };

[[nodiscard]] ExitStatus statusOf(const Error& error);

/// Prints a diagnostic on standard error, prefixed with `source` if it is not empty.
void report(const Diagnostic& diagnostic, const std::string& source = "");
void report(const Diagnostics& diagnostics, const std::string& source = "");

}  // namespace mainimage
