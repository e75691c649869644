#pragma once

#include <CLI/CLI.hpp>

namespace mainimage {

/// --manual man|bash|fish|zsh, which prints the man page or a shell's completions for all that `program`
/// has by then, and ends the parsing as --help does.
void addManualOption(CLI::App& program);

}  // namespace mainimage
