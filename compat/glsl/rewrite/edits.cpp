#include "compat/glsl/rewrite/edits.h"

#include "compat/base/limits.h"
#include "compat/glsl/rewrite/names.h"

namespace mainimage::glsl {

void Edits::insertBefore(int token, const std::string& text) {
  countBytes(text, token);
  before_[token] += text + ' ';
}

void Edits::insertAfter(int token, const std::string& text) {
  countBytes(text, token);
  after_[token] += ' ' + text;
}

void Edits::replace(Span span, const std::string& text) {
  countBytes(text, span.first);
  for (int token = span.first; token <= span.last; ++token)
    replacements_[token] = token == span.first ? text : "";
}

void Edits::interruptDeclaration(const Variable& variable, int separator, const std::string& text) {
  const bool hasMore = program_.tokens[separator].is(",");
  replace({separator, separator},
          "; " + text + ' ' + (hasMore ? spellType(program_, variable.listType) : ""));
}

void Edits::countBytes(const std::string& text, int token) {
  addedBytes_ += text.size();
  checkLimit(addedBytes_, limits::kMaxCodeBytes, "bytes of zero initializers", program_.tokens[token].place);
}

TokenEdit Edits::at(int token) const {
  const auto textIn = [&](const TextByToken& texts, const std::string& otherwise) {
    const auto found = texts.find(token);
    return found == texts.end() ? otherwise : found->second;
  };
  return {textIn(before_, ""),
          textIn(replacements_, mangledName(program_.roles[token], program_.tokens[token].text)),
          textIn(after_, "")};
}

std::string Edits::textOf(Span span) const {
  std::string text;
  for (int token = span.first; token <= span.last; ++token) {
    const TokenEdit edit = at(token);
    text += edit.before + edit.text + edit.after + ' ';
  }
  return text;
}

std::string Edits::take(Span span) {
  std::string text = textOf(span);
  erase(span);
  for (int token = span.first; token <= span.last; ++token) {
    before_.erase(token);
    after_.erase(token);
  }
  return text;
}

PrintedCode Edits::print() const {
  PrintedCode code;
  const auto append = [&](const TextByToken& texts, int token) {
    const auto found = texts.find(token);
    if (found != texts.end()) code.text += found->second;
    return found != texts.end();
  };
  for (int index = 0; index + 1 < std::ssize(program_.tokens); ++index) {
    const Token& token = program_.tokens[index];
    const bool startsLine = code.lines.empty() || code.lines.back() != token.place;
    if (index > 0) code.text += startsLine ? '\n' : ' ';
    if (startsLine) code.lines.push_back(token.place);
    append(before_, index);
    if (!append(replacements_, index)) code.text += mangledName(program_.roles[index], token.text);
    append(after_, index);
  }
  code.text += '\n';
  return code;
}

}  // namespace mainimage::glsl
