#include "compat/base/code_lexer.h"

namespace mainimage {
namespace {

bool isDecimalDigit(char c) {
  return c >= '0' && c <= '9';
}

bool isAmong(char c, std::string_view characters) {
  return characters.find(c) != std::string_view::npos;
}

}  // namespace

Lexeme CodeLexer::next() {
  const std::size_t start = at_ = pastContinuations(at_);
  const TokenKind kind = at_ < text_.size() ? read() : TokenKind::End;
  return {kind, text_.substr(start, at_ - start), start};
}

std::size_t CodeLexer::pastContinuations(std::size_t at) const {
  while (at + 1 < text_.size() && text_[at] == '\\' && language_ == Language::Glsl &&
         isAmong(text_[at + 1], "\r\n"))
    at += text_.substr(at + 1, 2) == "\r\n" ? 3 : 2;
  return at;
}

char CodeLexer::peek() const {
  const std::size_t at = pastContinuations(at_);
  return at < text_.size() ? text_[at] : '\0';
}

char CodeLexer::take() {
  at_ = pastContinuations(at_);
  return text_[at_++];
}

bool CodeLexer::accept(std::string_view characters) {
  return isAmong(peek(), characters) && take() != '\0';
}

TokenKind CodeLexer::read() {
  const bool isScript = language_ == Language::JavaScript;
  const auto isInName = [&](char c) { return isWordCharacter(c) || (isScript && c == '$'); };
  const char first = take();
  if (isDecimalDigit(first) || (first == '.' && isDecimalDigit(peek()))) return readNumber(first);
  if (isInName(first)) {
    while (isInName(peek())) take();
    return TokenKind::Name;
  }
  if (first == ' ' || first == '\t' || first == '\v' || first == '\f') {
    while (peek() == ' ') take();
    return TokenKind::Space;
  }
  if (first == '\r' && text_.substr(at_, 1) == "\n") ++at_;
  if (first == '\r' || first == '\n') return TokenKind::Newline;
  if (first == '/' && accept("/")) {
    while (!atEnd() && peek() != '\n' && peek() != '\r') take();
    return TokenKind::Comment;
  }
  if (first == '/' && !lacksCommentEnd_ && accept("*")) return readBlockComment();
  return isScript && isAmong(first, "\"'`") ? readString(first) : readSymbol(first);
}

TokenKind CodeLexer::readBlockComment() {
  const std::size_t pastSlash = at_ - 1;
  while (!atEnd()) {
    if (take() == '*' && accept("/")) return TokenKind::Comment;
  }
  if (language_ != Language::Unknown) return TokenKind::UnclosedComment;
  lacksCommentEnd_ = true;
  at_ = pastSlash;
  return TokenKind::Symbol;
}

TokenKind CodeLexer::readNumber(char first) {
  const bool isHex = first == '0' && accept("xX");
  for (char previous = first; isWordCharacter(peek()) || peek() == '.';) {
    const char c = take();
    if (!isHex && (c == 'e' || c == 'E') && previous <= '9') accept("+-");
    previous = c;
  }
  return TokenKind::Number;
}

TokenKind CodeLexer::readString(char quote) {
  while (!atEnd() && (quote == '`' || peek() != '\n')) {
    const char c = take();
    if (c == quote) break;
    if (c == '\\' && !atEnd()) take();
  }
  return TokenKind::String;
}

TokenKind CodeLexer::readSymbol(char first) {
  if (!isAmong(first, "+-*/%<>=!&|^~?:;,.()[]{}#")) {
    while ((peek() & 0xC0) == 0x80) take();  // These bytes continue a UTF-8 character.
    return TokenKind::Invalid;
  }
  const bool isScript = language_ == Language::JavaScript;
  if (isScript && first == '.' && text_.substr(at_, 2) == "..") at_ += 2;
  if (isScript && first == '=' && accept(">")) return TokenKind::Symbol;
  const bool isDoubled =
      peek() == first && isAmong(first, isScript ? "+-<>&|*" : "+-<>&|^#") && take() != '\0';
  const bool hasEquals = isAmong(first, isDoubled ? "<>" : "+-*/%<>=!&|^") && accept("=");
  if (isScript && hasEquals && isAmong(first, "=!")) accept("=");
  return TokenKind::Symbol;
}

}  // namespace mainimage
