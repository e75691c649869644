#include "compat/glsl/editing/code_range.h"

#include "compat/base/text.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/emit/translate.h"

namespace mainimage {

std::optional<std::pair<std::size_t, std::size_t>> findInPiece(const CodePiece& piece,
                                                               const CodeRange& range) {
  if (piece.file != range.file) return std::nullopt;
  const std::vector<std::string_view> lines = splitLines(piece.text);
  const int index = range.line - piece.firstLine;
  if (index < 0 || index >= std::ssize(lines)) return std::nullopt;
  // A piece that was cut out of a script or a page may lack the start of the line.
  const std::string_view content = trim(lines[index]);
  const std::size_t shift = content.empty() ? std::string::npos : range.lineText.find(content);
  if (shift != std::string::npos && range.column < shift) return std::nullopt;
  const std::size_t start = shift == std::string::npos
                                ? lines[index].data() - piece.text.data() + range.column
                                : content.data() - piece.text.data() + range.column - shift;
  std::size_t at = start;
  for (const char character : range.text) {
    if (at < piece.text.size() && piece.text[at] == '\r') ++at;
    if (at >= piece.text.size() || piece.text[at++] != character) return std::nullopt;
  }
  return std::pair(start, at - start);
}

std::vector<CodePiece*> fragmentPiecesOf(Shader& shader, Pass& pass) {
  std::vector<CodePiece*> pieces;
  for (Code* code : {&shader.common, &pass.code}) {
    for (CodePiece& piece : *code) pieces.push_back(&piece);
  }
  return pieces;
}

std::size_t tokenOffsetOf(const Shader& shader, const Pass& pass, const CodePiece& piece) {
  std::size_t offset = preludeOf(pass).size() + 1;
  for (const CodePiece* earlier : piecesOf(shader, pass)) {
    if (earlier == &piece) break;
    offset += earlier->text.size() + 1;
  }
  return offset;
}

}  // namespace mainimage
