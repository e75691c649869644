#include "compat/glsl/parse/parse.h"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <array>

#include "compat/base/limits.h"
#include "compat/glsl/parse/parser.h"

namespace mainimage::glsl {
namespace {

// Only the keywords of WebGL 1, since old shaders use the later ones as names.
bool isKeyword(std::string_view word) {
  constexpr auto kKeywords = std::to_array<std::string_view>(
      {"attribute", "bool", "break", "const",   "continue", "discard", "do",        "else",   "false",
       "float",     "for",  "highp", "if",      "in",       "inout",   "int",       "lowp",   "mat2",
       "mat3",      "mat4", "out",   "mediump", "return",   "struct",  "precision", "switch", "true",
       "uniform",   "vec2", "vec3",  "vec4",    "void",     "while"});
  return std::ranges::find(kKeywords, word) != kKeywords.end();
}

std::string describeStray(const std::string& character) {
  if (!utf8::is_valid(character)) return "a byte that is not text";
  return fmt::format("the character '{}' (U+{:04X})", character,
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
    fail("directive", "a whole number is needed here", 0);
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
  if (peek().text.size() > limits::kMaxNameLength)
    fail("too-large", fmt::format("a name may have at most {} characters", limits::kMaxNameLength), at_);
  return at_++;
}

void Parser::failExpecting(std::string_view wanted) const {
  const Token& found = peek();
  if (found.kind == TokenKind::Invalid) {
    fail("stray-character", describeStray(found.text) + " may stand only in a comment", at_);
  }
  const int previous = std::max(at_ - 1, 0);
  if (found.kind == TokenKind::End)
    fail("syntax", fmt::format("expected {}, but the code ends", wanted), previous);
  // A semicolon is missing where the last token stands, not on the next line of code.
  fail("syntax", fmt::format("expected {} before '{}'", wanted, found.text),
       wanted == "';'" ? previous : at_);
}

void Parser::fail(const char* id, const std::string& message, int token) const {
  throw CodeError(id, message, program_.tokens[token].place);
}

void Parser::checkListLength(std::size_t length, const char* what) const {
  glsl::checkListLength(length, what, program_.tokens[at_ - 1].place);
}

void Parser::checkNodeCount() const {
  if (program_.expressions.size() + program_.statements.size() < limits::kMaxNodes) return;
  fail("too-large", fmt::format("the code has over {} expressions and statements", limits::kMaxNodes),
       at_ - 1);
}

Program parse(Tokens tokens, int preludePieces) {
  return Parser(std::move(tokens), preludePieces).parseProgram();
}

int evaluateInteger(Tokens tokens, SourceLine place) {
  tokens.push_back({.place = place});
  return Parser(std::move(tokens), 0).parseLoneInteger();
}

}  // namespace mainimage::glsl
