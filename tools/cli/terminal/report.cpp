#include "tools/cli/terminal/report.h"

#include <fmt/format.h>

#include "compat/base/text.h"
#include "compat/os/file_descriptor.h"

namespace mainimage {

ExitStatus statusOf(const Error& error) {
  return dynamic_cast<const ShaderError*>(&error) != nullptr ? kShaderFailed : kBadInput;
}

void report(const Diagnostic& diagnostic, const std::string& source) {
  printMessage(
      fmt::format("{}: {}\n", source.empty() ? "mainimage" : printable(source), describe(diagnostic)));
}

void report(const Diagnostics& diagnostics, const std::string& source) {
  for (const Diagnostic& diagnostic : diagnostics) report(diagnostic, source);
}

}  // namespace mainimage
