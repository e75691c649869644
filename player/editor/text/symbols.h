// Completion, signatures and definitions. They work from tokens alone, because code that is being typed does
// not parse.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "player/editor/text/text_buffer.h"

namespace mainimage {

enum class SymbolKind { Variable, Function, Macro, Type, Field, Keyword };

struct CodeSymbol {
  std::string name;
  SymbolKind kind = SymbolKind::Variable;
  std::string signature;               // For example "float map(vec3 p)" or "vec2 uv".
  const TextBuffer* buffer = nullptr;  // It is null for a part of the language.
  std::size_t offset = 0;
};

/// A place in a text, with the other texts whose global names it can use, such as Common.
struct CodePlace {
  const TextBuffer& buffer;
  std::size_t offset = 0;
  std::vector<const TextBuffer*> included;
};

struct Completions {
  TextRange typed;
  std::vector<CodeSymbol> symbols;  // The likeliest is first.
};

/// Lists the visible names that fit what has been typed before the place. After a dot, these are struct
/// fields.
[[nodiscard]] Completions findCompletions(const CodePlace& place);

/// Returns what the name at the place refers to.
[[nodiscard]] std::optional<CodeSymbol> findDefinition(const CodePlace& place);

struct CallHelp {
  std::size_t nameOffset = 0;
  int argument = 0;  // The place is in this argument, counting from 0.
  std::vector<std::string> signatures;
};

/// Describes the innermost call of a known function around the place.
[[nodiscard]] std::optional<CallHelp> findCallHelp(const CodePlace& place);

/// Returns the part of a signature that declares that parameter, or an empty range.
[[nodiscard]] TextRange findParameter(const std::string& signature, int parameter);

/// Returns the index of the '(' that is open after the last token, if there is one in the same statement.
[[nodiscard]] std::optional<std::size_t> findOpenParenthesis(std::span<const CodeToken> tokens);

}  // namespace mainimage
