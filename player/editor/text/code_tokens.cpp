#include "player/editor/text/code_tokens.h"

#include <algorithm>

#include "compat/base/code_lexer.h"
#include "player/editor/text/glsl_words.h"

namespace mainimage {
namespace {

TokenStyle styleOfName(std::string_view name) {
  const GlslWord* word = findGlslWord(name);
  if (word == nullptr) return TokenStyle::Name;
  switch (word->kind) {
    case WordKind::Keyword: return TokenStyle::Keyword;
    case WordKind::Type: return TokenStyle::Type;
    case WordKind::Function: return TokenStyle::Builtin;
    default: return TokenStyle::Input;
  }
}

CodeToken tokenOf(const Lexeme& lexeme, std::string_view text) {
  const TextRange range = {lexeme.offset, lexeme.offset + lexeme.text.size()};
  if (lexeme.kind == TokenKind::Name) return {range, styleOfName(lexeme.text)};
  if (lexeme.kind == TokenKind::Number) return {range, TokenStyle::Number};
  if (lexeme.isSpaceOrComment()) return {range, TokenStyle::Comment};
  if (lexeme.text == "#") {
    const auto end = std::find_if_not(text.begin() + range.end, text.end(), isWordCharacter);
    return {{range.begin, static_cast<std::size_t>(end - text.begin())}, TokenStyle::Directive};
  }
  // GLSL has no strings, but directives name files in quotes.
  const std::size_t close =
      lexeme.text == "\"" ? text.find_first_of("\"\n", range.end) : std::string_view::npos;
  if (close != std::string_view::npos && text[close] == '"')
    return {{range.begin, close + 1}, TokenStyle::String};
  return {range, TokenStyle::Symbol, lexeme.text.size() == 1 ? lexeme.text.front() : '\0'};
}

}  // namespace

std::span<const CodeToken> CodeTokens::upTo(std::string_view text, std::size_t offset) {
  CodeLexer lexer(text, Language::Glsl);
  lexer.seek(tokens_.empty() ? 0 : tokens_.back().end);
  while (lexer.position() <= offset) {
    const Lexeme lexeme = lexer.next();
    if (lexeme.kind == TokenKind::End) break;
    if (lexeme.kind == TokenKind::Space || lexeme.kind == TokenKind::Newline) continue;
    lexer.seek(tokens_.emplace_back(tokenOf(lexeme, text)).end);
  }
  return {tokens_.begin(), std::ranges::upper_bound(tokens_, offset, {}, &CodeToken::begin)};
}

void CodeTokens::forgetFrom(std::size_t offset) {
  // A backslash can join the last token of the line above to this line.
  constexpr std::size_t kContinuationLength = 2;
  const std::size_t unchanged = offset - std::min(offset, kContinuationLength);
  tokens_.erase(std::ranges::lower_bound(tokens_, unchanged, {}, &CodeToken::end), tokens_.end());
}

}  // namespace mainimage
