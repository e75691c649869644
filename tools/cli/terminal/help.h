#pragma once

#include <CLI/CLI.hpp>

namespace mainimage {

/// Lays out --help, and adds --manual man|bash|fish|zsh, which prints the same as a man page or as a shell's
/// completions. Call it before the commands are added, since they inherit the layout.
void setUpHelp(CLI::App& program);

}  // namespace mainimage
