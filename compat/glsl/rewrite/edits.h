#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

/// GLSL text, with the origin of each of its lines.
struct PrintedCode {
  std::string text;
  std::vector<SourceLine> lines;
};

/// The text that is printed for one token.
struct TokenEdit {
  std::string before;
  std::string text;
  std::string after;

  bool operator==(const TokenEdit&) const = default;
};

/// Changes to a program's tokens. Rewrites only add changes, so no rewrite sees the work of another.
class Edits {
 public:
  explicit Edits(const Program& program) : program_(program) {}

  void insertBefore(int token, const std::string& text);
  void insertAfter(int token, const std::string& text);
  /// Overrides earlier replacements within `span`. Insertions stay.
  void replace(Span span, const std::string& text);
  /// Ends a declaration at the ',' or ';' after `variable`, inserts `text`, and resumes the declaration.
  void interruptDeclaration(const Variable& variable, int separator, const std::string& text);
  void erase(Span span) { replace(span, ""); }

  /// Returns the edit of one token, with its name mangled as in print().
  [[nodiscard]] TokenEdit at(int token) const;

  /// Returns the edited text of `span`, on one line.
  [[nodiscard]] std::string textOf(Span span) const;
  /// Returns the same, and erases `span` together with its insertions.
  [[nodiscard]] std::string take(Span span);

  /// Prints the edited program, with one line for each source line that still has tokens. Every name gets the
  /// prefix of its role; see names.h.
  [[nodiscard]] PrintedCode print() const;

 private:
  using TextByToken = std::unordered_map<int, std::string>;

  void countBytes(const std::string& text, int token);

  const Program& program_;
  TextByToken before_;
  TextByToken after_;
  TextByToken replacements_;
  std::size_t addedBytes_ = 0;
};

}  // namespace mainimage::glsl
