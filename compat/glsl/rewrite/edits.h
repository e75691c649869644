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

/// What becomes of one token.
struct TokenEdit {
  std::string before;
  std::string text;
  std::string after;

  bool operator==(const TokenEdit&) const = default;
};

/// Changes to a program's tokens. Rewrites only add to these, so none sees another's work.
class Edits {
 public:
  explicit Edits(const Program& program) : program_(program) {}

  void insertBefore(int token, const std::string& text);
  void insertAfter(int token, const std::string& text);
  /// Overrides earlier replacements within `span`. Insertions stay.
  void replace(Span span, const std::string& text);
  /// Ends a declaration at the ',' or ';' after `variable`, puts `text` there, and takes the list up again.
  void interruptDeclaration(const Variable& variable, int separator, const std::string& text);
  void erase(Span span) { replace(span, ""); }

  /// With the names that print() gives.
  [[nodiscard]] TokenEdit at(int token) const;

  /// The edited program, with a line for each line of the original that still has tokens.
  /// Every name of the program gets the prefix of its role; see names.h.
  [[nodiscard]] PrintedCode print() const;

 private:
  using TextByToken = std::unordered_map<int, std::string>;

  void spend(const std::string& text, int token);

  const Program& program_;
  TextByToken before_;
  TextByToken after_;
  TextByToken replacements_;
  std::size_t addedBytes_ = 0;
};

}  // namespace mainimage::glsl
