#pragma once

#include <functional>
#include <memory>
#include <string>
#include <unordered_map>

#include "compat/glsl/parse/lexer.h"
#include "compat/glsl/parse/type.h"

namespace mainimage::glsl {

struct Macro {
  bool takesArguments = false;
  std::vector<std::string> parameters;
  Tokens body;
  // For each token of the body, the index of the parameter that it names, or kNone.
  std::vector<int> parameterAt;
  bool isPredefined = false;
  bool isExpanding = false;
};

/// The state that all macro expansions of one pass share.
struct MacroTable {
  // The pointers are shared because a directive among a macro's arguments may undefine that macro.
  std::unordered_map<std::string, std::shared_ptr<Macro>> macros;
  int lineOffset = 0;  // A token's line plus this gives __LINE__.
  int depth = 0;
  std::size_t tokenCount = 0;

  /// Counts more tokens, and throws CodeError once the total exceeds limits::kMaxTokens.
  void countTokens(std::size_t count, SourceLine place);
};

/// Expands macros in a stream of tokens, as a C preprocessor does.
class MacroExpander {
 public:
  MacroExpander(MacroTable& table, std::function<Token()> source)
      : table_(table), source_(std::move(source)) {}

  Token next();
  /// Whether every token that was read from the source has been returned.
  [[nodiscard]] bool isIdle() const;

 private:
  struct Expansion {
    std::shared_ptr<Macro> macro;  // It is null for a token that was put back.
    Tokens reversed;
  };

  Token nextUnexpanded();
  bool takeOpeningParenthesis();
  std::vector<Tokens> readArguments(const Macro& macro, const Token& name);
  Tokens substitute(const Macro& macro, const std::vector<Tokens>& arguments, SourceLine place);

  MacroTable& table_;
  std::function<Token()> source_;
  std::vector<Expansion> expansions_;
};

/// Returns `tokens` with every macro expanded.
[[nodiscard]] Tokens expandMacros(MacroTable& table, const Tokens& tokens);

}  // namespace mainimage::glsl
