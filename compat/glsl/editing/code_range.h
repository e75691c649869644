#pragma once

#include <optional>
#include <string>

#include "compat/model/shader.h"

namespace mainimage {

/// Some text in a file, as an editor shows it.
struct CodeRange {
  std::string file;  // It has the same meaning as CodePiece::file.
  int line = 1;      // The text starts on this line.
  std::string lineText;
  std::size_t column = 0;  // In bytes, from 0.
  std::string text;

  bool operator==(const CodeRange&) const = default;
};

/// Returns the start and the length of the range in the piece's text, or nothing if the piece does not hold
/// it.
[[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> findInPiece(const CodePiece& piece,
                                                                             const CodeRange& range);

/// Returns Common and the code of the pass, in the order of piecesOf().
[[nodiscard]] std::vector<CodePiece*> fragmentPiecesOf(Shader& shader, Pass& pass);

/// Returns the Token::offset at which the text of one of those pieces starts.
[[nodiscard]] std::size_t tokenOffsetOf(const Shader& shader, const Pass& pass, const CodePiece& piece);

}  // namespace mainimage
