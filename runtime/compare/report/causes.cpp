#include "runtime/compare/report/causes.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/text.h"

namespace mainimage::compare {
namespace {

constexpr std::size_t kMaxText = 2000;
constexpr std::size_t kMaxQuotedLine = 160;
constexpr std::size_t kContextBeforeChange = 40;
constexpr std::size_t kMaxQuotedLines = 12;

std::string placeOf(const char* side, const Location& at) {
  return fmt::format("the {}, {} line {}", side, printable(at.file), at.line);
}

std::string quoteLine(const char* side, const Location& at) {
  if (at.line == 0) return "";
  return fmt::format("    In {}: {}\n", placeOf(side, at), printable(trim(at.text), kMaxQuotedLine));
}

/// A long line is quoted from shortly before its first change. Returns the number of characters to leave out.
std::size_t skippedStartOf(const Edit& edit) {
  if (edit.removed.size() != 1 || edit.added.size() != 1) return 0;
  const std::string_view before = trim(edit.removed.front());
  const std::string_view after = trim(edit.added.front());
  if (std::max(before.size(), after.size()) <= kMaxQuotedLine) return 0;
  const std::size_t same = std::ranges::mismatch(before, after).in1 - before.begin();
  return same - std::min(same, kContextBeforeChange);
}

std::string quoteLines(char sign, const std::vector<std::string>& lines, std::size_t skipped) {
  std::string text;
  for (std::size_t i = 0; i < std::min(lines.size(), kMaxQuotedLines); ++i) {
    text += fmt::format("    {} {}{}\n", sign, skipped > 0 ? "..." : "",
                        printable(trim(lines[i]).substr(skipped), kMaxQuotedLine));
  }
  if (lines.size() > kMaxQuotedLines)
    text += fmt::format("    {} ... and {} more lines\n", sign, lines.size() - kMaxQuotedLines);
  return text;
}

std::string describeEdit(const Edit& edit) {
  const std::size_t skipped = skippedStartOf(edit);
  return fmt::format(
      "    In {}{}:\n{}{}", placeOf("port", edit.port),
      edit.original.line > 0 ? fmt::format(" (in {})", placeOf("original", edit.original)) : "",
      quoteLines('-', edit.removed, skipped), quoteLines('+', edit.added, skipped));
}

Json jsonOfLine(const Location& at) {
  return at.line > 0 ? Json{{"file", at.file}, {"line", at.line}, {"text", at.text}} : Json();
}

}  // namespace

std::string describe(const Cause& cause) {
  std::string text = fmt::format("  {}{}: {}\n", cause.id, cause.pass.empty() ? "" : " in " + cause.pass,
                                 printable(cause.message, kMaxText));
  if (cause.edits.empty())
    text += quoteLine("port", cause.location) + quoteLine("original", cause.originalLocation);
  for (const Edit& edit : cause.edits) text += describeEdit(edit);
  return text + fmt::format("    Fix: {}\n", printable(cause.fix, kMaxText));
}

Json toJson(const Cause& cause) {
  const bool isInPort = cause.location.line > 0;
  const Location& at = isInPort ? cause.location : cause.originalLocation;
  Json diff = Json::array();
  for (const Edit& edit : cause.edits) {
    diff.push_back({{"pass", edit.pass},
                    {"port", jsonOfLine(edit.port)},
                    {"original", jsonOfLine(edit.original)},
                    {"remove", edit.removed},
                    {"add", edit.added}});
  }
  return {{"id", cause.id},
          {"message", cause.message},
          {"fix", cause.fix},
          {"pass", cause.pass},
          {"side", isInPort      ? Json("port")
                   : at.line > 0 ? Json("original")
                                 : Json()},
          {"file", at.file},
          {"line", at.line},
          {"text", at.text},
          {"original", jsonOfLine(cause.originalLocation)},
          {"diff", diff}};
}

}  // namespace mainimage::compare
