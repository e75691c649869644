// One shader stage on its way from the author's text to a port's: parsed, edited, renamed and printed again.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compat/formats/port/port_names.h"
#include "compat/formats/port/reprint.h"
#include "compat/glsl/emit/parse_pass.h"

namespace mainimage::porting {

/// A declaration outside any function, or a function's definition.
struct Global {
  glsl::Span tokens;
  std::vector<int> variables;
  int function = glsl::kNone;
};

class StageText {
 public:
  /// Of the prelude, only that stays which the author's code needs or `alsoNeeded` names. `parsed` must
  /// have its trace, and outlive this. For `taken` and `suffix`, see PortNames.
  StageText(const ParsedStage& parsed, const NameSet& alsoNeeded, NameSet taken,
            const std::string& suffix = "_");

  [[nodiscard]] const std::vector<Global>& globals() const { return globals_; }
  [[nodiscard]] glsl::Edits& edits() { return edits_; }
  [[nodiscard]] PortNames& names() { return names_; }
  [[nodiscard]] const PortNames& names() const { return names_; }

  /// Whether the variable is used, or is named in code that a condition switches off.
  [[nodiscard]] bool isNeeded(int variable) const { return isNeeded_[variable]; }
  /// Whether the word stands in the author's code, switched on or not.
  [[nodiscard]] bool mentions(std::string_view word) const { return words_.contains(word); }
  /// All that any #define names.
  [[nodiscard]] NameSet macros() const;

  /// Takes the variable's declaration out of the text.
  void undeclare(int variable) { isUndeclared_[variable] = true; }

  /// The pieces after the edits, without #version and #extension, as a preprocessor with `options` is sure to
  /// read them after `definitions`. Nothing if it would not, with that fate for macros.
  [[nodiscard]] std::optional<std::vector<std::string>> print(MacroHandling macros,
                                                              const std::string& definitions,
                                                              const glsl::PreprocessorOptions& options) const;

 private:
  [[nodiscard]] NameSet findNeeded(const NameSet& alsoNeeded, NameSet taken);
  [[nodiscard]] std::vector<bool> erasedTokens() const;
  [[nodiscard]] std::vector<glsl::TokenEdit> tracedEdits() const;

  const ParsedStage& parsed_;
  const glsl::Program& program_;
  std::vector<Global> globals_;
  NameSet words_;
  std::set<int> neededFunctions_;
  std::vector<bool> isNeeded_;
  std::vector<bool> isUndeclared_;
  glsl::Edits edits_;
  PortNames names_;
};

/// "#undef" for each of `macros` that would capture a word of `code`.
[[nodiscard]] std::string undefinitions(const NameSet& macros, std::string_view code);

/// `text` without the blank lines around it, ending in a line break and with none but LF; or else empty.
[[nodiscard]] std::string asParagraph(std::string_view text);

}  // namespace mainimage::porting
