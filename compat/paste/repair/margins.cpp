#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "compat/base/text.h"
#include "compat/paste/repair/unwrap.h"

namespace mainimage {
namespace {

using Lines = std::vector<std::string>;

/// Calls `visit` with each run of lines that match.
void forEachRun(Lines& lines, const Pattern& pattern,
                const std::function<void(std::span<std::string>)>& visit) {
  const auto matches = [&](const std::string& line) { return pattern.matchAt(line).has_value(); };
  for (auto first = lines.begin(); (first = std::find_if(first, lines.end(), matches)) != lines.end();) {
    const auto end = std::find_if_not(first, lines.end(), matches);
    visit({first, end});
    first = end;
  }
}

/// A line of code may start with '>' or '+' too, but not one that starts a declaration.
bool startsDeclaration(std::string_view line) {
  static const Pattern declaration(
      R"(\b(void|float|int|vec\d|mat\d)\s+\w|\b(precision|uniform|attribute|varying)\s|#(define|version|if)|CGPROGRAM)");
  return declaration.isIn(line);
}

void removeQuoteMarks(Lines& lines) {
  static const Pattern mark(R"((?:[ \t]*>)+|\+)");
  forEachRun(lines, mark, [](std::span<std::string> run) {
    if (std::ranges::none_of(run, startsDeclaration)) return;
    for (std::string& line : run) line.erase(0, mark.matchAt(line)->end);
  });
}

/// Removes consecutive numbers at the starts of lines, or on lines of their own between the lines of code.
void removeLineNumbers(Lines& lines) {
  static const Pattern numbered(R"(([ \t]*(\d{1,6}))(?:([ \t]*[:|]|[.)](?:[ \t]|$))|[ \t]|$|[A-Za-z_#{}/]))");
  constexpr std::size_t kMinRunLength = 3;
  constexpr int kMaxLinesBetween = 1;
  std::vector<std::pair<std::string*, Match>> run;
  const auto finishRun = [&] {
    // A ':' or a '|' after only some of the numbers belongs to the code.
    const bool hasSeparator =
        std::ranges::none_of(run, [](const auto& each) { return each.second[3].empty(); });
    if (run.size() >= kMinRunLength || (run.size() == 2 && run.front().second[2] == "1")) {
      for (const auto& [line, match] : run) line->erase(0, hasSeparator ? match.end : match[1].size());
    }
    run.clear();
  };
  int last = 0;
  int between = 0;
  for (std::string& line : lines) {
    const std::optional<Match> match = numbered.matchAt(line);
    if (!match) {
      if (!trim(line).empty() && ++between > kMaxLinesBetween) finishRun();
      continue;
    }
    const int number = std::stoi(std::string((*match)[2]));
    if (number != last + 1 && (number != last + 2 || between > 0))
      finishRun();  // A blank line may have no line number.
    run.emplace_back(&line, *match);
    last = number;
    between = 0;
  }
  finishRun();
}

}  // namespace

void removeLinePrefixes(PastedText& text) {
  text.editLines("Removed quotation markers.", removeQuoteMarks);
  text.editLines("Removed a line number.", removeLineNumbers);
}

void joinQuotedLines(PastedText& text) {
  static const Pattern quoted(
      R"re(([^"'`]*[=(\[]\s*|\s*\+?\s*)(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)')(\s*[+,;)\]]*\s*(?:\.join.*)?)(?://.*)?$)re");
  static const Pattern continued(R"(\\n\\$)");
  static const Pattern trailingBreak(R"((\\r)?\\n\z)");
  static const Pattern tab(R"(\\t)");
  text.editLines("Removed the quotes of a string.", [](Lines& lines) {
    forEachRun(lines, quoted, [](std::span<std::string> run) {
      const auto contentOf = [](const Match& match) { return match[match[2].empty() ? 3 : 2]; };
      const auto isCode = [&](const std::string& line) {
        return startsDeclaration(contentOf(*quoted.matchAt(line)));
      };
      if (std::ranges::none_of(run, isCode)) return;
      bool isOpen = false;
      for (std::string& line : run) {
        const Match match = *quoted.matchAt(line);
        const bool closes = &line == &run.back() || match[4].find(';') != std::string::npos;
        const std::string content =
            tab.replace(trailingBreak.replace(contentOf(match), [](const Match&) { return ""; }),
                        [](const Match&) { return "\t"; });
        line = fmt::format("{}{}{}", isOpen ? "" : std::string(match[1]) + '`', content,
                           closes ? '`' + std::string(match[4]) : "");
        isOpen = !closes;
      }
    });
  });
  text.replace(continued, "Decoded the escapes of a string.", "");
}

}  // namespace mainimage
