#pragma once

#include <functional>
#include <memory>
#include <string>
#include <unordered_map>

#include "compat/glsl/parse/token.h"
#include "compat/glsl/parse/type.h"

namespace mainimage::glsl {

struct Macro {
  bool takesArguments = false;
  std::vector<std::string> parameters;
  Tokens body;
  std::vector<int> parameterAt;  // If it takes arguments: for each token of the body, its parameter or kNone.
  bool isPredefined = false;
  bool isExpanding = false;
};

/// What all expansions of one pass share.
struct MacroTable {
  // Shared, since a directive among a macro's arguments may undefine it.
  std::unordered_map<std::string, std::shared_ptr<Macro>> macros;
  int lineOffset = 0;  // Added to a token's line to give __LINE__.
  int depth = 0;
  std::size_t tokensMade = 0;

  /// Throws CodeError once `count` more tokens pass limits::kMaxTokens.
  void spend(std::size_t count, SourceLine place);
};

/// Expands macros in a stream of tokens, as a C preprocessor does.
class MacroExpander {
 public:
  MacroExpander(MacroTable& table, std::function<Token()> source)
      : table_(table), source_(std::move(source)) {}

  Token next();
  /// Whether all that was read from the source has been handed on.
  [[nodiscard]] bool isIdle() const;

 private:
  struct Expansion {
    std::shared_ptr<Macro> macro;  // Null for a token that was put back.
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

/// `tokens` with every macro expanded.
[[nodiscard]] Tokens expandMacros(MacroTable& table, const Tokens& tokens);

}  // namespace mainimage::glsl
