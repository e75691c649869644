#include "compat/base/diagnostic.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/text.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxShownLineLength = 200;
constexpr std::size_t kMaxShownMessageLength = 2000;

std::string locationText(const Diagnostic& diagnostic) {
  const Location& location = diagnostic.location;
  std::string text = diagnostic.pass.empty() ? "" : " in " + diagnostic.pass;
  if (location.line == 0) return text;
  text += text.empty() ? " in " : ", ";
  if (!location.file.empty() && location.file != diagnostic.pass) text += location.file + " ";
  return fmt::format("{}line {}", text, location.line);
}

}  // namespace

void append(Diagnostics& diagnostics, const Diagnostics& more) {
  diagnostics.insert(diagnostics.end(), more.begin(), more.end());
}

bool isReported(const Diagnostics& diagnostics, const Diagnostic& diagnostic) {
  const Location& location = diagnostic.location;
  return location.line > 0 && std::ranges::any_of(diagnostics, [&](const Diagnostic& known) {
           return known.id == diagnostic.id && known.location.file == location.file &&
                  known.location.line == location.line;
         });
}

void appendUnreported(Diagnostics& diagnostics, const Diagnostics& more) {
  for (const Diagnostic& next : more) {
    if (!isReported(diagnostics, next)) diagnostics.push_back(next);
  }
}

const char* nameOf(Severity severity) {
  switch (severity) {
    case Severity::Note: return "note";
    case Severity::Warning: return "warning";
    default: return "error";
  }
}

std::string describe(const Diagnostic& diagnostic) {
  std::string text = fmt::format("{}{}: {}", nameOf(diagnostic.severity), printable(locationText(diagnostic)),
                                 printable(diagnostic.message, kMaxShownMessageLength));
  const Location& location = diagnostic.location;
  if (location.line > 0 && !location.text.empty()) {
    text += fmt::format("\n{:>5} | {}", location.line, printable(location.text, kMaxShownLineLength));
  }
  return text;
}

Error::Error(Diagnostics diagnostics)
    : std::runtime_error(describe(diagnostics.at(0))), diagnostics_(std::move(diagnostics)) {}

Error::Error(std::string id, std::string message)
    : Error(Diagnostics{{.id = std::move(id), .message = std::move(message)}}) {}

}  // namespace mainimage
