#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "player/editor/text/code_tokens.h"

namespace mainimage {

constexpr int kTabWidth = 4;

/// One character on the screen. A byte that is not UTF-8 counts as a character, so that it survives editing.
struct TextCell {
  std::size_t length = 1;  // In bytes, including any combining marks.
  int columns = 1;
};

/// `text` starts with the character, which stands in `column`.
[[nodiscard]] TextCell cellAt(std::string_view text, int column);

/// Edits of the same kind are undone together, unless the cursor has moved between them.
enum class EditKind { Single, Typing, Deleting, Adjusting };

/// The text of one tab, with its cursor and its undo history. Lines end with LF and count from 0.
class TextBuffer {
 public:
  explicit TextBuffer(std::string text = {});

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::string_view textOf(const TextRange& range) const {
    return std::string_view(text_).substr(range.begin, range.size());
  }
  /// This grows with every change, including an undo.
  [[nodiscard]] int version() const { return version_; }

  [[nodiscard]] int lineCount() const { return static_cast<int>(lineStarts_.size()); }
  [[nodiscard]] int lineAt(std::size_t offset) const;
  /// The range leaves out the line break. A line that does not exist gives the nearest one.
  [[nodiscard]] TextRange rangeOfLine(int line) const;
  [[nodiscard]] int columnAt(std::size_t offset) const;
  /// Returns the boundary between characters that is nearest to the column.
  [[nodiscard]] std::size_t offsetAt(int line, double column) const;
  /// Returns the tokens that start at or before `offset`. They stay valid until this is called again.
  [[nodiscard]] std::span<const CodeToken> tokensUpTo(std::size_t offset) const {
    return tokens_.upTo(text_, offset);
  }

  [[nodiscard]] std::size_t cursor() const { return cursor_; }
  [[nodiscard]] std::size_t anchor() const { return anchor_; }
  [[nodiscard]] TextRange selection() const {
    return {std::min(anchor_, cursor_), std::max(anchor_, cursor_)};
  }
  void select(std::size_t anchor, std::size_t cursor);
  void moveTo(std::size_t offset) { select(offset, offset); }
  /// Moves up or down, and returns to the same column after a shorter line.
  void moveByLines(int lines, bool extendsSelection);

  /// Puts the cursor after the new text.
  void replace(TextRange range, std::string_view text, EditKind kind = EditKind::Single);
  /// Like replace(), but the cursor stays with the text that it is in.
  void change(TextRange range, std::string_view text, EditKind kind = EditKind::Single);
  void endUndoStep() { openKind_ = EditKind::Single; }
  void undo() { revert(undone_, done_); }
  void redo() { revert(done_, undone_); }

  /// Returns a range that follows its text through edits.
  [[nodiscard]] std::shared_ptr<const TextRange> track(TextRange range);

 private:
  struct Edit {
    std::size_t offset = 0;
    std::string removed;
    std::size_t insertedLength = 0;
    std::size_t anchor = 0;  // The selection before the edit.
    std::size_t cursor = 0;
  };
  using UndoStep = std::vector<Edit>;

  Edit apply(TextRange range, std::string_view text);
  void revert(std::vector<UndoStep>& to, std::vector<UndoStep>& from);
  void findLines();

  std::string text_;
  std::vector<std::size_t> lineStarts_;
  mutable CodeTokens tokens_;
  std::size_t anchor_ = 0;
  std::size_t cursor_ = 0;
  std::optional<int> wantedColumn_;
  std::vector<UndoStep> done_;
  std::vector<UndoStep> undone_;
  EditKind openKind_ = EditKind::Single;
  std::vector<std::weak_ptr<TextRange>> tracked_;
  int version_ = 0;
};

}  // namespace mainimage
