// What keys do to a text. Each command is one step of the undo history, or continues one.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "player/editor/text/text_buffer.h"

namespace mainimage {

enum class Motion { Left, Right, WordLeft, WordRight, LineStart, LineEnd, TextStart, TextEnd };

void moveCursor(TextBuffer& buffer, Motion motion, bool extendsSelection = false);
/// Deletes the selection, or else up to where the motion leads. Left removes a whole level of indentation.
void deleteText(TextBuffer& buffer, Motion motion);

/// A closing brace at the start of a line takes the indentation of its opening brace.
void typeText(TextBuffer& buffer, std::string_view text);
/// Keeps the indentation, and adds a level after an opening brace.
void breakLine(TextBuffer& buffer);
/// Indents the selected lines, or else inserts indentation at the cursor. It uses tabs if the text does.
void indentLines(TextBuffer& buffer);
void unindentLines(TextBuffer& buffer);
void toggleComment(TextBuffer& buffer);
void duplicateLines(TextBuffer& buffer);
/// Swaps the selected lines with the line above (-1) or below (1).
void moveLines(TextBuffer& buffer, int direction);

/// Returns the selection, or else the cursor's line with its line break.
[[nodiscard]] TextRange rangeToCopy(const TextBuffer& buffer);
/// Converts every kind of line break to LF.
[[nodiscard]] std::string withLineFeeds(std::string_view text);

/// Returns the name or number that touches the offset, or else an empty range.
[[nodiscard]] TextRange wordAt(const TextBuffer& buffer, std::size_t offset);

/// If a bracket touches the offset, this returns its offset and that of its partner.
[[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> findBracketPair(const TextBuffer& buffer,
                                                                                 std::size_t offset);

struct TextSearch {
  std::string text;
  bool matchesCase = false;
  bool matchesWholeWords = false;

  bool operator==(const TextSearch&) const = default;
};

[[nodiscard]] std::vector<TextRange> findMatches(const TextBuffer& buffer, const TextSearch& search);
/// Selects the first match that starts at or after `from`, or the last one before it. It wraps around.
void selectMatch(TextBuffer& buffer, const TextSearch& search, std::size_t from, bool isBackward = false);
/// Replaces the selection if it is a match, and selects the next one.
void replaceMatch(TextBuffer& buffer, const TextSearch& search, std::string_view replacement);
void replaceAllMatches(TextBuffer& buffer, const TextSearch& search, std::string_view replacement);

}  // namespace mainimage
