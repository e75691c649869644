#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <array>

#include "compat/base/limits.h"
#include "compat/glsl/parse/parser.h"
#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {
namespace {

// These are only the keywords of WebGL 1, since old shaders use the later ones as names.
bool isKeyword(std::string_view word) {
  constexpr auto kKeywords = std::to_array<std::string_view>(
      {"attribute", "bool", "break", "const",   "continue", "discard", "do",        "else",   "false",
       "float",     "for",  "highp", "if",      "in",       "inout",   "int",       "lowp",   "mat2",
       "mat3",      "mat4", "out",   "mediump", "return",   "struct",  "precision", "switch", "true",
       "uniform",   "vec2", "vec3",  "vec4",    "void",     "while"});
  return std::ranges::find(kKeywords, word) != kKeywords.end();
}

std::string describeInvalid(const std::string& character) {
  if (!utf8::is_valid(character)) return "A byte that is not text";
  return fmt::format("The character '{}' (U+{:04X})", character,
                     std::uint32_t{utf8::peek_next(character.begin(), character.end())});
}

}  // namespace

Parser::Parser(Tokens tokens, int preludePieces) : preludePieces_(preludePieces) {
  program_.tokens = std::move(tokens);
  program_.roles.resize(program_.tokens.size());
  scopes_.open();
}

Program Parser::parseProgram() && {
  while (peek().kind != TokenKind::End && isInPrelude(at_)) parseGlobal();
  scopes_.open();
  while (peek().kind != TokenKind::End) parseGlobal();
  return std::move(program_);
}

int Parser::parseLoneInteger() {
  const Expression& expression = program_.expressions[parseExpression()];
  if (peek().kind != TokenKind::End) failExpecting("the end of the line");
  if (!expression.value || !expression.type.isScalar() || expression.type.base == BaseType::Float) {
    fail("directive", "An integer is needed here.", 0);
  }
  return static_cast<int>(static_cast<std::int64_t>(expression.value->front()));
}

const Token& Parser::peek(int ahead) const {
  return program_.tokens[std::min<std::size_t>(at_ + ahead, program_.tokens.size() - 1)];
}

bool Parser::accept(std::string_view spelling) {
  const bool isThere = peek().is(spelling);
  at_ += isThere ? 1 : 0;
  return isThere;
}

int Parser::expect(std::string_view spelling) {
  if (!accept(spelling)) failExpecting(fmt::format("'{}'", spelling));
  return at_ - 1;
}

int Parser::expectName() {
  if (peek().kind != TokenKind::Name || isKeyword(peek().text)) failExpecting("a name");
  checkLimit(std::ssize(textOf(at_++)), limits::kMaxNameLength, "characters in a name");
  return at_ - 1;
}

void Parser::failExpecting(std::string_view wanted) const {
  const Token& found = peek();
  if (found.kind == TokenKind::Invalid) {
    fail("stray-character", describeInvalid(found.text) + " is allowed only in comments.", at_);
  }
  const int previous = std::max(at_ - 1, 0);
  if (found.kind == TokenKind::End)
    fail("syntax", fmt::format("Expected {}, but the code ends.", wanted), previous);
  // A missing semicolon is reported at the previous token, not on the next line of code.
  const bool lacksSemicolon = wanted == "';'";
  fail("syntax", fmt::format("Expected {} before '{}'.", wanted, found.text), lacksSemicolon ? previous : at_,
       lacksSemicolon);
}

void Parser::fail(const char* id, const std::string& message, int token, bool lacksSemicolon) const {
  ParseError error(id, message, program_.tokens[token].place);
  error.token = token;
  error.statement = statementStart_;
  error.isGlobal = function_ == kNone;
  error.lacksSemicolon = lacksSemicolon;
  throw error;
}

void Parser::checkLimit(std::int64_t count, std::size_t limit, const char* what) const {
  glsl::checkLimit(count, limit, what, program_.tokens[at_ - 1].place);
}

void Parser::checkNodeCount() const {
  checkLimit(std::ssize(program_.expressions) + std::ssize(program_.statements) + 1, limits::kMaxNodes,
             "expressions and statements");
}

int evaluateInteger(Tokens tokens, SourceLine place) {
  tokens.push_back({.place = place});
  return Parser(std::move(tokens), 0).parseLoneInteger();
}

}  // namespace mainimage::glsl
