#include "compat/base/code_text.h"

#include <algorithm>
#include <cctype>

namespace mainimage {

bool isWordCharacter(char c) {
  return c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0;
}

std::string withoutComments(std::string_view text) {
  constexpr std::size_t kNowhere = std::string_view::npos;
  const std::size_t lastEnd = text.rfind("*/");
  std::string result(text);
  for (std::size_t at = text.find('/'); at != kNowhere; at = text.find('/', at)) {
    std::size_t end = at;
    if (text.substr(at, 2) == "//") end = std::min(text.find_first_of("\r\n", at), text.size());
    if (text.substr(at, 2) == "/*" && lastEnd != kNowhere && lastEnd >= at + 2)
      end = text.find("*/", at + 2) + 2;
    std::replace_if(
        result.data() + at, result.data() + end, [](char c) { return c != '\n' && c != '\r'; }, ' ');
    at = std::max(end, at + 1);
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

std::string textOf(const Code& code) {
  std::string text;
  for (const CodePiece& piece : code) text.append(piece.text).push_back('\n');
  return text;
}

Location locateOffset(const Code& code, std::size_t offset) {
  for (const CodePiece& piece : code) {
    if (offset <= piece.text.size())
      return locate(piece,
                    1 + static_cast<int>(std::count(piece.text.data(), piece.text.data() + offset, '\n')));
    offset -= piece.text.size() + 1;
  }
  return {};
}

}  // namespace mainimage
