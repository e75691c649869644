#include "compat/glsl/emit/compiler_log.h"

#include <algorithm>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/glsl/rewrite/names.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxErrors = 50;
constexpr std::size_t kMaxLogLineLength = 400;

}  // namespace

std::vector<CompilerMessage> readCompilerLog(std::string_view log, int linesBeforeBody) {
  // This matches "0:12(5): error: ", "0(12) : error C1008: " and "ERROR: 0:12: ".
  static const Pattern start(R"(^(?:ERROR: \d+:(\d{1,9}):|\d+[:(](\d{1,9})[()\d]* ?: error(?: C\d+)?:) *)");
  std::vector<CompilerMessage> messages;
  for (const std::string_view whole : splitLines(log)) {
    const std::string line(whole.substr(0, kMaxLogLineLength));
    const std::optional<Match> match = start.matchAt(line);
    if (!match) continue;
    const std::string number((*match)[(*match)[1].empty() ? 2 : 1]);
    messages.push_back({std::stoi(number) - linesBeforeBody, line.substr(match->end)});
  }
  if (messages.empty()) messages.push_back({0, std::string(log)});
  for (CompilerMessage& message : messages) {
    if (trim(message.text).empty())
      message.text = "The graphics driver rejected the shader without giving a reason.";
  }
  return messages;
}

Diagnostics toSourceErrors(const std::vector<CompilerMessage>& messages, const Shader& shader,
                           const Pass& pass, const TranslatedPass& translated) {
  Diagnostics diagnostics;
  std::vector<int> reportedLines;
  for (const auto& [line, text] : messages) {
    // Further errors on a line mostly follow from the first.
    if (diagnostics.size() == kMaxErrors || std::ranges::count(reportedLines, line) > 0) continue;
    reportedLines.push_back(line);
    const bool isInSource = line >= 1 && line <= std::ssize(translated.lines);
    diagnostics.push_back(
        {.id = "compile",
         .message = glsl::withSourceNames(trim(text)),
         .pass = nameOf(pass),
         .location = isInSource ? locate(shader, pass, translated.lines[line - 1]) : Location()});
  }
  return diagnostics;
}

}  // namespace mainimage
