#include "compat/base/code_text.h"

#include <algorithm>

namespace mainimage {

std::string withoutComments(std::string_view text) {
  std::string result(text);
  CodeLexer lexer(text, Language::Unknown);
  for (std::size_t at = text.find('/'); at != std::string_view::npos; at = text.find('/', lexer.position())) {
    lexer.seek(at);
    if (lexer.next().kind != TokenKind::Comment) continue;
    std::replace_if(
        result.data() + at, result.data() + lexer.position(), [](char c) { return c != '\n' && c != '\r'; },
        ' ');
  }
  return result;
}

std::vector<std::string_view> wordsOf(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t start = at;
    while (at < text.size() && isWordCharacter(text[at])) ++at;
    if (at > start && (text[start] < '0' || text[start] > '9'))
      words.push_back(text.substr(start, at - start));
  }
  return words;
}

int countWord(std::string_view text, std::string_view word) {
  int count = 0;
  for (std::size_t at = text.find(word); at != std::string_view::npos;
       at = text.find(word, at + word.size())) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !isWordCharacter(text[at - 1])) && (end == text.size() || !isWordCharacter(text[end])))
      ++count;
  }
  return count;
}

std::size_t closingBracket(std::string_view text, std::size_t open) {
  const char closer = text[open] == '(' ? ')' : text[open] == '[' ? ']' : '}';
  int depth = 0;
  for (std::size_t at = open; at < text.size(); ++at) {
    depth += text[at] == text[open] ? 1 : text[at] == closer ? -1 : 0;
    if (depth == 0) return at;
  }
  return std::string_view::npos;
}

}  // namespace mainimage
