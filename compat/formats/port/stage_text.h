// Parses, edits, renames and prints one shader stage, keeping the author's text wherever possible.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <string_view>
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

constexpr const char* kCannotRewrite =
    "The shader's macros are too complex to rewrite. Expand the most complex ones by hand.";

class StageText {
 public:
  /// Keeps only the parts of the prelude that the author's code needs or `alsoNeeded` names. `parsed` must
  /// include its preprocessor trace, and must outlive this object. For `taken` and `suffix`, see PortNames.
  StageText(const ParsedStage& parsed, const NameSet& alsoNeeded, NameSet taken,
            const std::string& suffix = "_");

  [[nodiscard]] const std::vector<Global>& globals() const { return globals_; }
  [[nodiscard]] glsl::Edits& edits() { return edits_; }
  [[nodiscard]] PortNames& names() { return names_; }
  [[nodiscard]] const PortNames& names() const { return names_; }

  /// Whether the variable is used, or is named in code that an #if disables.
  [[nodiscard]] bool isNeeded(int variable) const { return isNeeded_[variable]; }
  /// Whether the word occurs in the author's code, active or not.
  [[nodiscard]] bool mentions(std::string_view word) const { return words_.contains(word); }
  /// Returns the name of every #define.
  [[nodiscard]] NameSet macros() const;

  /// Takes the variable's declaration out of the text.
  void undeclare(int variable) { isUndeclared_[variable] = true; }

  /// Returns the edited pieces without #version and #extension. Returns nothing unless preprocessing them
  /// with `options`, after `definitions`, gives exactly the intended tokens.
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

/// Returns an #undef for each of `macros` that would otherwise replace an identifier in `code`.
[[nodiscard]] std::string undefinitions(const NameSet& macros, std::string_view code);

/// Removes the blank lines around `text`, and ends each of its lines with LF.
[[nodiscard]] std::string asParagraph(std::string_view text);

struct ShadeCode {
  std::string helpers;     // The code that must precede the function.
  std::string statements;  // These statements store the result in `color`.
  std::string color;
};

/// Returns the names that `shade` takes from a stage, without their prefixes.
[[nodiscard]] NameSet namesUsedBy(std::string_view shade, StageKind stage = StageKind::Fragment);

/// Turns the translator's mi_shade(), which calls the author's entry point, into the body of a port's
/// function.
[[nodiscard]] ShadeCode shadeCodeOf(std::string_view shade, const PortNames& fragment,
                                    const PortNames* vertex = nullptr);

}  // namespace mainimage::porting
