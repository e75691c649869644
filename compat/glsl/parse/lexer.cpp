#include "compat/glsl/parse/lexer.h"

namespace mainimage::glsl {
namespace {

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

bool isOneOf(char c, std::string_view set) {
  return set.find(c) != std::string_view::npos;
}

}  // namespace

bool isNameCharacter(char c) {
  return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

Token Lexer::next() {
  Token token{.startsLine = at_ == 0};
  skipSpace(token);
  skipContinuations();
  token.place = place_;
  if (offset_ != kNoOffset) token.offset = offset_ + static_cast<int>(at_);
  if (atEnd()) {
    token.startsLine = true;
  } else if (isDigit(peek()) || (peek() == '.' && isDigit(peek(1)))) {
    readNumber(token);
  } else if (isNameCharacter(peek())) {
    token.kind = TokenKind::Name;
    while (isNameCharacter(peek())) token.text += take();
  } else {
    readSymbol(token);
  }
  return token;
}

std::size_t Lexer::newlineLength(std::size_t at) const {
  if (at >= text_.size() || (text_[at] != '\n' && text_[at] != '\r')) return 0;
  return text_.substr(at, 2) == "\r\n" ? 2 : 1;
}

std::size_t Lexer::pastContinuations(std::size_t at) const {
  while (at < text_.size() && text_[at] == '\\' && newlineLength(at + 1) > 0) at += 1 + newlineLength(at + 1);
  return at;
}

char Lexer::peek(int ahead) const {
  std::size_t at = pastContinuations(at_);
  for (; ahead > 0; --ahead) at = pastContinuations(at + 1);
  return at < text_.size() ? text_[at] : '\0';
}

void Lexer::skipContinuations() {
  for (const std::size_t end = pastContinuations(at_); at_ < end; ++place_.line)
    at_ += 1 + newlineLength(at_ + 1);
}

char Lexer::take() {
  skipContinuations();
  if (const std::size_t length = newlineLength(at_)) {
    at_ += length;
    ++place_.line;
    return '\n';
  }
  return text_[at_++];
}

void Lexer::skipSpace(Token& token) {
  for (;; token.followsSpace = true) {
    const char c = peek();
    if (isOneOf(c, " \t\v\f\r\n")) {
      token.startsLine |= take() == '\n';
    } else if (c == '/' && peek(1) == '/') {
      while (!atEnd() && peek() != '\n' && peek() != '\r') take();
    } else if (c == '/' && peek(1) == '*') {
      skipBlockComment();
    } else {
      return;
    }
  }
}

void Lexer::skipBlockComment() {
  take();
  take();
  const SourceLine start = place_;
  while (!atEnd()) {
    if (take() == '*' && peek() == '/') {
      take();
      return;
    }
  }
  throw CodeError("syntax", "this comment never ends: '*/' is missing", start);
}

void Lexer::readNumber(Token& token) {
  token.kind = TokenKind::Number;
  const bool isHex = peek() == '0' && isOneOf(peek(1), "xX");
  do {
    token.text += take();
    if (!isHex && isOneOf(token.text.back(), "eE") && isOneOf(peek(), "+-")) token.text += take();
  } while (isNameCharacter(peek()) || peek() == '.');
}

void Lexer::readSymbol(Token& token) {
  const char first = take();
  token.text = first;
  if (!isOneOf(first, "+-*/%<>=!&|^~?:;,.()[]{}#")) {
    token.kind = TokenKind::Invalid;
    while ((peek() & 0xC0) == 0x80) token.text += take();  // The rest of a UTF-8 character.
    return;
  }
  token.kind = TokenKind::Symbol;
  if (peek() == first && isOneOf(first, "+-<>&|^#")) {
    token.text += take();
    if (!isOneOf(first, "<>")) return;
  }
  if (peek() == '=' && isOneOf(first, "+-*/%<>=!&|^")) token.text += take();
}

Tokens lex(std::string_view text, int piece) {
  Tokens tokens;
  Lexer lexer(text, piece);
  for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next()) {
    tokens.push_back(std::move(token));
  }
  return tokens;
}

}  // namespace mainimage::glsl
