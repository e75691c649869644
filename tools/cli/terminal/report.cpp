#include "tools/cli/terminal/report.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "compat/base/text.h"
#include "compat/os/system.h"

namespace mainimage {

ExitStatus statusOf(const Error& error) {
  return dynamic_cast<const ShaderError*>(&error) != nullptr ? kShaderFailed : kBadInput;
}

void printResult(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  // A reader such as head(1) has closed the pipe, which needs no message.
  if (errno == EPIPE) std::_Exit(kBrokenPipeStatus);
  throw SystemError("unwritable",
                    "Cannot write to standard output: " + std::generic_category().message(errno) + '.');
}

void report(const Diagnostic& diagnostic, const std::string& source) {
  std::fputs(
      fmt::format("{}: {}\n", source.empty() ? "mainimage" : printable(source), describe(diagnostic)).c_str(),
      stderr);
}

void report(const Diagnostics& diagnostics, const std::string& source) {
  for (const Diagnostic& diagnostic : diagnostics) report(diagnostic, source);
}

}  // namespace mainimage
