#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "compat/base/diagnostic.h"
#include "tools/compare/comparison.h"

namespace mainimage {

enum ExitStatus : int { kSuccess = 0, kShaderFailed = 1, kBadInput = 2, kInconclusive = 3 };

/// Runs a command whose options have been parsed, and gives the exit status. It may throw Error.
using Runner = std::function<int()>;

// Each declares its options on its own subcommand.
Runner definePlay(CLI::App& command);
Runner defineRender(CLI::App& command);
Runner defineCheck(CLI::App& command);
Runner defineFetch(CLI::App& command);
Runner definePort(CLI::App& command);
Runner defineCompare(CLI::App& command);
Runner defineKiosk(CLI::App& command);
Runner defineRemote(CLI::App& command);
Runner defineBench(CLI::App& command);

[[nodiscard]] ExitStatus statusOf(const Error& error);
[[nodiscard]] ExitStatus statusOf(compare::Verdict verdict);

/// Prints on standard error, after `source` if there is one.
void report(const Diagnostic& diagnostic, const std::string& source = "");
void report(const Diagnostics& diagnostics, const std::string& source = "");

}  // namespace mainimage
