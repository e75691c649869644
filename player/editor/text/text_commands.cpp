#include "player/editor/text/text_commands.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <functional>

#include "compat/base/code_lexer.h"
#include "compat/base/text.h"

namespace mainimage {
namespace {

constexpr std::string_view kOpeningBrackets = "([{";
constexpr std::string_view kClosingBrackets = ")]}";

bool isInWord(char byte) {
  return isWordCharacter(byte) || static_cast<unsigned char>(byte) >= 0x80;
}

bool isBlank(char byte) {
  return byte == ' ' || byte == '\t';
}

std::string_view indentationOf(std::string_view line) {
  return line.substr(0, line.find_first_not_of(" \t"));
}

TextRange lineAround(const TextBuffer& buffer, std::size_t offset) {
  return buffer.rangeOfLine(buffer.lineAt(offset));
}

/// Returns one level of indentation, as most indented lines of the text start with.
std::string indentationLevelOf(const TextBuffer& buffer) {
  int tabs = 0;
  int twos = 0;
  int fours = 0;
  for (int line = 0; line < buffer.lineCount(); ++line) {
    const std::string_view indentation = indentationOf(buffer.textOf(buffer.rangeOfLine(line)));
    tabs += indentation == "\t" ? 1 : 0;
    twos += indentation == "  " ? 1 : 0;
    fours += indentation == "    " ? 1 : 0;
  }
  return tabs > std::max(twos, fours) ? "\t" : std::string(2 * twos > fours ? 2 : kTabWidth, ' ');
}

std::size_t offsetLeftOf(const TextBuffer& buffer, std::size_t offset) {
  TextRange rest = lineAround(buffer, offset);
  if (offset == rest.begin) return offset - std::min<std::size_t>(offset, 1);
  for (std::size_t length = 0; rest.begin + (length = cellAt(buffer.textOf(rest), 0).length) < offset;)
    rest.begin += length;
  return rest.begin;
}

/// Skips spaces, and then a word or a run of symbols. `direction` is -1 or 1.
std::size_t offsetPastWord(const std::string& text, std::size_t offset, int direction) {
  const auto next = [&] {
    return (direction < 0 ? offset == 0 : offset == text.size()) ? '\n'
                                                                 : text[direction < 0 ? offset - 1 : offset];
  };
  if (next() == '\n')
    return direction < 0 ? offset - std::min<std::size_t>(offset, 1) : std::min(offset + 1, text.size());
  while (isBlank(next())) offset += direction;
  for (const bool isWord = isInWord(next());
       next() != '\n' && !isBlank(next()) && isInWord(next()) == isWord;)
    offset += direction;
  return offset;
}

std::size_t destinationOf(const TextBuffer& buffer, Motion motion) {
  const std::size_t cursor = buffer.cursor();
  const TextRange line = lineAround(buffer, cursor);
  const std::size_t code = line.begin + indentationOf(buffer.textOf(line)).size();
  switch (motion) {
    case Motion::Left: return offsetLeftOf(buffer, cursor);
    case Motion::Right:
      if (cursor == line.end) return std::min(cursor + 1, buffer.text().size());
      return cursor + cellAt(buffer.textOf({cursor, line.end}), 0).length;
    case Motion::WordLeft: return offsetPastWord(buffer.text(), cursor, -1);
    case Motion::WordRight: return offsetPastWord(buffer.text(), cursor, 1);
    case Motion::LineStart: return cursor == code ? line.begin : code;
    case Motion::LineEnd: return line.end;
    case Motion::TextStart: return 0;
    default: return buffer.text().size();
  }
}

/// A selection that ends at the start of a line leaves that line out.
TextRange selectedLines(const TextBuffer& buffer) {
  const TextRange selection = buffer.selection();
  const bool endsWithBreak = !selection.empty() && buffer.text()[selection.end - 1] == '\n';
  return {lineAround(buffer, selection.begin).begin,
          lineAround(buffer, selection.end - (endsWithBreak ? 1 : 0)).end};
}

/// `edit` returns the part of a line to replace, and the new text for it.
void editSelectedLines(TextBuffer& buffer,
                       const std::function<std::pair<TextRange, std::string>(std::string_view)>& edit) {
  const TextRange lines = selectedLines(buffer);
  std::string edited;
  std::array<std::size_t, 2> ends = {buffer.anchor(), buffer.cursor()};
  for (const std::string_view line : splitLines(buffer.textOf(lines))) {
    const auto [range, text] = edit(line);
    const std::size_t start = lines.begin + edited.size();
    for (std::size_t& end : ends) {
      const bool staysAtLineStart = end == start && !buffer.selection().empty();
      if (end >= start + range.begin && !staysAtLineStart)
        end = std::max(end, start + range.end) - range.size() + text.size();
    }
    edited.append(std::string(line).replace(range.begin, range.size(), text)).push_back('\n');
  }
  edited.pop_back();
  buffer.change(lines, edited);
  buffer.select(ends[0], ends[1]);
}

/// Returns the offset of the bracket that is still open before token `index`, or that closes after it.
std::optional<std::size_t> findPartner(std::span<const CodeToken> tokens, std::ptrdiff_t index, char own,
                                       char partner) {
  const int direction = kOpeningBrackets.find(own) != std::string_view::npos ? 1 : -1;
  for (int depth = 1; (index += direction) >= 0 && index < std::ssize(tokens);) {
    depth += tokens[index].symbol == own ? 1 : tokens[index].symbol == partner ? -1 : 0;
    if (depth == 0) return tokens[index].begin;
  }
  return std::nullopt;
}

}  // namespace

void moveCursor(TextBuffer& buffer, Motion motion, bool extendsSelection) {
  if (extendsSelection) return buffer.select(buffer.anchor(), destinationOf(buffer, motion));
  const TextRange selection = buffer.selection();
  if (!selection.empty() && motion <= Motion::Right)
    return buffer.moveTo(motion == Motion::Left ? selection.begin : selection.end);
  buffer.moveTo(destinationOf(buffer, motion));
}

void deleteText(TextBuffer& buffer, Motion motion) {
  if (!buffer.selection().empty()) return buffer.replace(buffer.selection(), "");
  const std::size_t cursor = buffer.cursor();
  std::size_t other = destinationOf(buffer, motion);
  const std::string_view before = buffer.textOf({lineAround(buffer, cursor).begin, cursor});
  if (motion == Motion::Left && !before.empty() && before.find_first_not_of(' ') == std::string_view::npos)
    other -= (before.size() - 1) % indentationLevelOf(buffer).size();
  buffer.replace({std::min(cursor, other), std::max(cursor, other)}, "", EditKind::Deleting);
}

void typeText(TextBuffer& buffer, std::string_view text) {
  const TextRange selection = buffer.selection();
  const std::size_t lineStart = lineAround(buffer, selection.begin).begin;
  const std::string_view before = buffer.textOf({lineStart, selection.begin});
  if (!selection.empty() || (text == " " && !before.empty() && !isBlank(before.back()))) buffer.endUndoStep();
  const bool closesBlock = text == "}" && trim(before).empty();
  buffer.replace(selection, text, EditKind::Typing);
  const auto pair = closesBlock ? findBracketPair(buffer, buffer.cursor()) : std::nullopt;
  if (!pair || pair->first != selection.begin) return;
  const std::string indentation(indentationOf(buffer.textOf(lineAround(buffer, pair->second))));
  buffer.replace({lineStart, buffer.cursor()}, indentation + '}', EditKind::Typing);
}

void breakLine(TextBuffer& buffer) {
  TextRange range = buffer.selection();
  const TextRange line = lineAround(buffer, range.begin);
  const std::string indentation(indentationOf(buffer.textOf({line.begin, range.begin})));
  const std::string& text = buffer.text();
  const bool isAtLineStart = range.begin == line.begin;
  // Neither line keeps the spaces around the break.
  while (range.begin > line.begin && isBlank(text[range.begin - 1])) --range.begin;
  while (!isAtLineStart && range.end < text.size() && isBlank(text[range.end])) ++range.end;
  const bool opensBlock = range.begin > line.begin && text[range.begin - 1] == '{';
  const std::string inner = '\n' + indentation + (opensBlock ? indentationLevelOf(buffer) : "");
  buffer.replace(range, opensBlock && text[range.end] == '}' ? inner + '\n' + indentation : inner);
  buffer.moveTo(range.begin + inner.size());
}

void indentLines(TextBuffer& buffer) {
  const std::string level = indentationLevelOf(buffer);
  if (buffer.selection().empty())
    return buffer.replace(buffer.selection(), level.substr(buffer.columnAt(buffer.cursor()) % level.size()),
                          EditKind::Typing);
  editSelectedLines(buffer,
                    [&](std::string_view line) { return std::pair(TextRange(), line.empty() ? "" : level); });
}

void unindentLines(TextBuffer& buffer) {
  const std::string level = indentationLevelOf(buffer);
  editSelectedLines(buffer, [&](std::string_view line) {
    const std::size_t spaces =
        std::min({line.find_first_not_of(' '), line.size(), level == "\t" ? kTabWidth : level.size()});
    return std::pair(TextRange{0, line.starts_with('\t') ? 1 : spaces}, std::string());
  });
}

void toggleComment(TextBuffer& buffer) {
  std::size_t margin = std::string::npos;
  bool areComments = true;
  for (const std::string_view line : splitLines(buffer.textOf(selectedLines(buffer)))) {
    if (trim(line).empty()) continue;
    margin = std::min(margin, indentationOf(line).size());
    areComments = areComments && trim(line).starts_with("//");
  }
  editSelectedLines(buffer, [&](std::string_view line) -> std::pair<TextRange, std::string> {
    if (trim(line).empty()) return {};
    if (!areComments) return {{margin, margin}, "// "};
    const std::size_t slashes = line.find("//");
    return {{slashes, slashes + (line.substr(slashes).starts_with("// ") ? 3 : 2)}, ""};
  });
}

void duplicateLines(TextBuffer& buffer) {
  const TextRange lines = selectedLines(buffer);
  const std::string copy = '\n' + std::string(buffer.textOf(lines));
  const std::size_t anchor = buffer.anchor();
  const std::size_t cursor = buffer.cursor();
  buffer.change({lines.end, lines.end}, copy);
  buffer.select(anchor + copy.size(), cursor + copy.size());
}

void moveLines(TextBuffer& buffer, int direction) {
  const TextRange lines = selectedLines(buffer);
  if (direction < 0 ? lines.begin == 0 : lines.end == buffer.text().size()) return;
  const TextRange other = lineAround(buffer, direction < 0 ? lines.begin - 1 : lines.end + 1);
  const TextRange upper = direction < 0 ? other : lines;
  const TextRange lower = direction < 0 ? lines : other;
  const std::size_t anchor = buffer.anchor() + direction * (other.size() + 1);
  const std::size_t cursor = buffer.cursor() + direction * (other.size() + 1);
  buffer.change({upper.begin, lower.end},
                std::string(buffer.textOf(lower)) + '\n' + std::string(buffer.textOf(upper)));
  buffer.select(anchor, cursor);
}

TextRange rangeToCopy(const TextBuffer& buffer) {
  if (!buffer.selection().empty()) return buffer.selection();
  const TextRange line = lineAround(buffer, buffer.cursor());
  return {line.begin, std::min(line.end + 1, buffer.text().size())};
}

std::string withLineFeeds(std::string_view text) {
  return absl::StrReplaceAll(std::string(text), {{"\r\n", "\n"}, {"\r", "\n"}});
}

TextRange wordAt(const TextBuffer& buffer, std::size_t offset) {
  const std::span<const CodeToken> tokens = buffer.tokensUpTo(offset);
  for (auto token = tokens.rbegin(); token != tokens.rend() && token->touches(offset); ++token) {
    if (token->isWord() || token->style == TokenStyle::Number) return token->range();
  }
  const std::string& text = buffer.text();
  TextRange word = {offset, offset};
  while (word.begin > 0 && isInWord(text[word.begin - 1])) --word.begin;
  while (word.end < text.size() && isInWord(text[word.end])) ++word.end;
  return word;
}

std::optional<std::pair<std::size_t, std::size_t>> findBracketPair(const TextBuffer& buffer,
                                                                   std::size_t offset) {
  // The search ahead is limited, since it would otherwise lex all of a long file after each key.
  constexpr std::size_t kMaxBytesAhead = 30'000;
  const std::ptrdiff_t count = std::ssize(buffer.tokensUpTo(offset));
  for (std::ptrdiff_t index = std::max<std::ptrdiff_t>(count - 2, 0); index < count; ++index) {
    const CodeToken token = buffer.tokensUpTo(offset)[index];
    const std::size_t opening = kOpeningBrackets.find(token.symbol);
    const std::size_t closing = kClosingBrackets.find(token.symbol);
    if (!token.touches(offset) || opening == closing) continue;
    const bool opens = opening != std::string_view::npos;
    const std::optional<std::size_t> partner =
        findPartner(buffer.tokensUpTo(offset + (opens ? kMaxBytesAhead : 0)), index, token.symbol,
                    opens ? kClosingBrackets[opening] : kOpeningBrackets[closing]);
    if (partner) return std::pair(token.begin, *partner);
  }
  return std::nullopt;
}

std::vector<TextRange> findMatches(const TextBuffer& buffer, const TextSearch& search) {
  std::vector<TextRange> matches;
  if (search.text.empty()) return matches;
  const std::string text = search.matchesCase ? buffer.text() : lowercase(buffer.text());
  const std::string wanted = search.matchesCase ? search.text : lowercase(search.text);
  for (std::size_t at = 0; (at = text.find(wanted, at)) != std::string::npos;) {
    const std::size_t end = at + wanted.size();
    const bool isMatch =
        !search.matchesWholeWords || ((at == 0 || !isInWord(text[at - 1])) && !isInWord(text[end]));
    if (isMatch) matches.push_back({at, end});
    at = isMatch ? end : at + 1;
  }
  return matches;
}

void selectMatch(TextBuffer& buffer, const TextSearch& search, std::size_t from, bool isBackward) {
  const std::vector<TextRange> matches = findMatches(buffer, search);
  if (matches.empty()) return;
  const std::size_t next = std::ranges::lower_bound(matches, from, {}, &TextRange::begin) - matches.begin();
  const TextRange match = matches[(next + (isBackward ? matches.size() - 1 : 0)) % matches.size()];
  buffer.select(match.begin, match.end);
}

void replaceMatch(TextBuffer& buffer, const TextSearch& search, std::string_view replacement) {
  if (std::ranges::count(findMatches(buffer, search), buffer.selection()) > 0)
    buffer.replace(buffer.selection(), replacement);
  selectMatch(buffer, search, buffer.selection().begin);
}

void replaceAllMatches(TextBuffer& buffer, const TextSearch& search, std::string_view replacement) {
  std::string text;
  std::size_t copied = 0;
  for (const TextRange& match : findMatches(buffer, search)) {
    text.append(buffer.textOf({copied, match.begin})).append(replacement);
    copied = match.end;
  }
  const int line = buffer.lineAt(buffer.cursor());
  const int column = buffer.columnAt(buffer.cursor());
  buffer.change({0, copied}, text);
  buffer.moveTo(buffer.offsetAt(line, column));
}

}  // namespace mainimage
