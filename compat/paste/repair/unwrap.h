// Repairs that need no knowledge of the program, since what they remove is never valid GLSL or HLSL.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "compat/base/pattern.h"
#include "compat/paste/repair/repairs.h"

namespace mainimage {

/// Text under repair. It logs each change, and knows which line of the original each of its lines came from.
class PastedText {
 public:
  explicit PastedText(std::string_view original);

  /// Replaces each match, and logs `what` wherever that changes text outside comments.
  void replace(const Pattern& pattern, std::string_view what,
               const std::function<std::string(const Match&)>& replacement);
  void replace(const Pattern& pattern, std::string_view what, const char* replacement) {
    replace(pattern, what, [&](const Match&) { return replacement; });
  }
  /// `edit` may change lines, but not their count.
  void editLines(std::string_view what, const std::function<void(std::vector<std::string>&)>& edit);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<Repair>& repairs() const { return repairs_; }
  [[nodiscard]] CodePiece piece(const std::string& file, std::size_t start, std::size_t end) const;
  [[nodiscard]] int originalLineAt(std::size_t offset) const;

 private:
  void setText(std::string text);

  std::string text_;
  std::vector<std::size_t> lineStarts_;
  std::vector<int> originalLines_;
  std::vector<Repair> repairs_;
};

/// Applies all the repairs below, starting with the outermost layer, such as HTML tags.
[[nodiscard]] PastedText unwrap(std::string_view text);

// markup.cpp

/// void f() {\n  x\*2.\n}   ->   three lines, and x*2.
void undoEscapes(PastedText& text);
/// x<em>2.</em>y<br>   ->   x*2.*y and a line break. The end of a <pre> or a <script> becomes a fence.
void removeTags(PastedText& text);
/// i &lt; 3   ->   i < 3
void decodeEntities(PastedText& text);

// characters.cpp

/// Unicode spaces, dashes, curly quotes and full-width forms   ->   ASCII
void replaceNonAscii(PastedText& text);

// margins.cpp

/// > float a;   and   12  float a;   ->   float a;
void removeLinePrefixes(PastedText& text);
/// 'void main() {' + '...\n';   ->   one template string
void joinQuotedLines(PastedText& text);

}  // namespace mainimage
