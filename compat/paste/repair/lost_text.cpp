#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/paste/repair/repairs.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxLosses = 10;
constexpr std::size_t kMaxHeaderLength = 300;

constexpr const char* kLostBound =
    "This loop has lost its bound. The web page took everything from a '<' to the next '>' for an HTML tag, "
    "and dropped it. Copy the code from its original source.";
constexpr const char* kLostComparison =
    "This condition has lost its comparison. The web page took everything from a '<' to the next '>' for an "
    "HTML tag, and dropped it. Copy the code from its original source.";
constexpr const char* kLostBreaks =
    "The line breaks (newlines) are lost, so a // comment or a #define runs on into the code after it. Copy "
    "the code again with its line breaks.";

/// Whether the condition has two adjacent operands and no comparison operator.
bool lacksComparison(std::string_view condition) {
  static const Pattern gap(R"([\w.)\]] +[\w.])");
  return condition.find_first_of("<>=!") == std::string::npos && gap.isIn(condition);
}

const char* lossIn(std::string_view keyword, std::string_view header) {
  if (keyword != "for") return lacksComparison(header) ? kLostComparison : nullptr;
  const std::size_t first = header.find(';');
  const std::size_t last = header.rfind(';');
  if (first == std::string::npos) return nullptr;
  const bool isLost = first == last ? header.find('<') == std::string::npos
                                    : lacksComparison(header.substr(first, last - first));
  return isLost ? kLostBound : nullptr;
}

}  // namespace

Diagnostics findLostText(const Code& code) {
  static const Pattern opening(R"(\b(for|if|while)\s*\()");
  static const Pattern runOnLine(R"((?://|#\s*define\b).*;.*;.*\}[ \t`]*$)");
  const std::string text = textOf(code);
  const std::string uncommented = withoutComments(text);
  Diagnostics losses;
  const auto add = [&](const char* message, std::size_t offset) {
    if (message != nullptr && losses.size() < kMaxLosses)
      losses.push_back({.id = "lost-text", .message = message, .location = locateOffset(code, offset)});
  };
  for (const Match& match : opening.findAll(uncommented)) {
    const std::string_view rest = std::string_view(uncommented).substr(match.end - 1, kMaxHeaderLength);
    const std::size_t end = std::min(closingBracket(rest, 0), rest.find('{'));
    if (end != std::string::npos) add(lossIn(match[1], rest.substr(1, end - 1)), match.start);
  }
  // If an entry point and balanced braces remain outside comments, no comment has swallowed code by accident.
  static const Pattern entry(R"(^[^#\n]*\bvoid\s+main)");
  const bool isWhole =
      entry.isIn(uncommented) && std::ranges::count(uncommented, '{') == std::ranges::count(uncommented, '}');
  const bool isRunTogether = std::ranges::count(text, ';') > 2 * std::ranges::count(text, '\n') - 2;
  if (const auto match = isWhole || !isRunTogether ? std::nullopt : runOnLine.find(text))
    add(kLostBreaks, match->start);
  return losses;
}

}  // namespace mainimage
