#include "compat/glsl/parse/macros.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>

#include "compat/base/limits.h"
#include "compat/glsl/parse/lexer.h"

namespace mainimage::glsl {
namespace {

// A long token counts as several towards the token limit, because it takes more memory.
std::size_t weightOf(std::span<const Token> tokens) {
  std::size_t weight = 0;
  for (const Token& token : tokens) weight += 1 + token.text.size() / 32;
  return weight;
}

void pasteOnto(Tokens& result, std::span<const Token> right) {
  if (right.empty()) return;
  const Tokens joined = lex(result.back().text + right.front().text);
  result.pop_back();
  result.insert(result.end(), joined.begin(), joined.end());
  result.insert(result.end(), right.begin() + 1, right.end());
}

}  // namespace

void MacroTable::countTokens(std::size_t count, SourceLine place) {
  tokenCount += count;
  checkLimit(tokenCount, limits::kMaxTokens, "tokens after macro expansion", place);
}

Token MacroExpander::next() {
  for (;;) {
    Token token = nextUnexpanded();
    if (token.kind != TokenKind::Name || token.staysUnexpanded) return token;
    if (token.is("__LINE__")) {
      return {std::to_string(token.place.line + table_.lineOffset), token.place, TokenKind::Number};
    }
    const auto found = table_.macros.find(token.text);
    if (found == table_.macros.end()) return token;
    const std::shared_ptr<Macro> macro = found->second;
    if (macro->takesArguments && !takeOpeningParenthesis()) return token;

    const auto arguments = macro->takesArguments ? readArguments(*macro, token) : std::vector<Tokens>();
    Tokens replacement = substitute(*macro, arguments, token.place);
    for (Token& result : replacement) result.place = token.place;
    std::ranges::reverse(replacement);
    macro->isExpanding = true;
    expansions_.push_back({macro, std::move(replacement)});
  }
}

bool MacroExpander::isIdle() const {
  // Searching from the innermost expansion is faster, because finished ones accumulate only in outer levels.
  return std::all_of(expansions_.rbegin(), expansions_.rend(),
                     [](const Expansion& each) { return each.reversed.empty(); });
}

Token MacroExpander::nextUnexpanded() {
  while (!expansions_.empty() && expansions_.back().reversed.empty()) {
    if (expansions_.back().macro) expansions_.back().macro->isExpanding = false;
    expansions_.pop_back();
  }
  if (expansions_.empty()) return source_();
  Token token = std::move(expansions_.back().reversed.back());
  expansions_.back().reversed.pop_back();
  if (token.kind == TokenKind::Name) {
    const auto found = table_.macros.find(token.text);
    token.staysUnexpanded |= found != table_.macros.end() && found->second->isExpanding;
  }
  return token;
}

bool MacroExpander::takeOpeningParenthesis() {
  Token token = nextUnexpanded();
  if (token.is("(")) return true;
  expansions_.push_back({nullptr, {std::move(token)}});
  return false;
}

std::vector<Tokens> MacroExpander::readArguments(const Macro& macro, const Token& name) {
  std::vector<Tokens> arguments(1);
  for (int depth = 0;;) {
    Token token = nextUnexpanded();
    if (token.kind == TokenKind::End) {
      throw CodeError("macro", fmt::format("The call of macro '{}' has no closing ')'.", name.text),
                      name.place);
    }
    depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    if (depth < 0) break;
    if (depth == 0 && token.is(",")) {
      arguments.emplace_back();
    } else {
      table_.countTokens(weightOf({&token, 1}), name.place);
      arguments.back().push_back(std::move(token));
    }
  }
  if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
  if (arguments.size() != macro.parameters.size()) {
    throw CodeError("macro",
                    fmt::format("The macro '{}' takes {} arguments, not {}.", name.text,
                                macro.parameters.size(), arguments.size()),
                    name.place);
  }
  return arguments;
}

Tokens MacroExpander::substitute(const Macro& macro, const std::vector<Tokens>& arguments, SourceLine place) {
  const NestingGuard guard(table_.depth, place);
  std::vector<std::optional<Tokens>> expanded(arguments.size());
  const Tokens& body = macro.body;
  Tokens result;
  bool hasLeftSide = false;
  for (std::size_t i = 0; i < body.size(); ++i) {
    table_.countTokens(1, place);
    if (body[i].is("##")) continue;
    const bool pastesLeft = i > 0 && body[i - 1].is("##");
    const bool pastesRight = i + 1 < body.size() && body[i + 1].is("##");
    const int parameter = macro.takesArguments ? macro.parameterAt[i] : kNone;

    std::span<const Token> part;
    if (parameter == kNone) {
      part = std::span(body).subspan(i, 1);
    } else if (pastesLeft || pastesRight) {
      part = arguments[parameter];
    } else {
      if (!expanded[parameter]) expanded[parameter] = expandMacros(table_, arguments[parameter]);
      part = *expanded[parameter];
    }
    table_.countTokens(weightOf(part), place);
    if (pastesLeft && hasLeftSide && !result.empty()) {
      table_.countTokens(result.back().text.size(), place);  // Each ## of a chain lexes the result again.
      pasteOnto(result, part);
    } else {
      hasLeftSide = !part.empty();
      result.insert(result.end(), part.begin(), part.end());
    }
  }
  return result;
}

Tokens expandMacros(MacroTable& table, const Tokens& tokens) {
  std::size_t at = 0;
  MacroExpander expander(table, [&] { return at < tokens.size() ? tokens[at++] : Token{}; });
  Tokens result;
  for (Token token = expander.next(); token.kind != TokenKind::End; token = expander.next()) {
    result.push_back(std::move(token));
  }
  return result;
}

}  // namespace mainimage::glsl
