#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "tools/cli/terminal/report.h"

namespace mainimage {

/// Runs a command whose options have been parsed, and returns the exit status. It may throw Error.
using Runner = std::function<int()>;

// Each of these adds its options to its subcommand.
Runner definePlay(CLI::App& command);
Runner defineRender(CLI::App& command);
Runner defineCheck(CLI::App& command);
Runner defineFetch(CLI::App& command);
Runner definePort(CLI::App& command);
Runner defineCompare(CLI::App& command);
Runner defineKiosk(CLI::App& command);
Runner defineRemote(CLI::App& command);
/// Adds --name, which `kiosk` and `remote` share.
void addKioskNameOption(CLI::App& command, std::string& name);
Runner defineBench(CLI::App& command);

}  // namespace mainimage
