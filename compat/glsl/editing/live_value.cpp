#include "compat/glsl/editing/live_value.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/glsl/emit/parse_pass.h"

namespace mainimage {
namespace {

constexpr std::string_view kConstKeyword = "const";

/// Returns the Token::offset of the `const` of each variable whose initializer is no longer constant.
std::vector<std::size_t> findWrongConsts(const glsl::Program& program) {
  std::vector<std::size_t> offsets;
  for (const glsl::Variable& variable : program.variables) {
    if (!variable.isConst || variable.initializer == glsl::kNone ||
        program.expressions[variable.initializer].isConstant)
      continue;
    int token = variable.declarator.first;
    while (!program.tokens[token].is(kConstKeyword)) --token;
    offsets.push_back(program.tokens[token].offset);
  }
  return offsets;
}

/// Returns whether it has removed any. Other constants may depend on those.
bool removeWrongConsts(Shader& shader, Pass& pass) {
  const std::vector<std::size_t> offsets = findWrongConsts(parseStages(shader, pass).front().program);
  bool hasChanged = false;
  for (CodePiece* piece : fragmentPiecesOf(shader, pass)) {
    const std::size_t start = tokenOffsetOf(shader, pass, *piece);
    for (const std::size_t offset : offsets) {
      if (offset < start || offset - start >= piece->text.size()) continue;
      piece->text.replace(offset - start, kConstKeyword.size(), kConstKeyword.size(), ' ');
      hasChanged = true;
    }
  }
  return hasChanged;
}

bool replaceInCode(Code& code, const CodeRange& range, const std::string& expression) {
  bool hasChanged = false;
  for (CodePiece& piece : code) {
    const auto found = findInPiece(piece, range);
    if (!found) continue;
    piece.text.replace(found->first, found->second, ' ' + expression + ' ');
    hasChanged = true;
  }
  return hasChanged;
}

}  // namespace

Shader withLiveValue(Shader shader, const CodeRange& range, const std::string& expression) {
  const bool isInCommon = replaceInCode(shader.common, range, expression);
  bool isFound = false;
  for (Pass& pass : shader.passes) {
    const bool isInVertex = pass.host && replaceInCode(pass.host->vertex, range, expression);
    if (!replaceInCode(pass.code, range, expression) && !isInVertex && !isInCommon) continue;
    isFound = true;
    pass.code.push_back({"", fmt::format("// {}", kLiveUniform)});  // This makes the prelude declare it.
    while (removeWrongConsts(shader, pass)) continue;
  }
  if (!isFound) throw ShaderError("not-live", "This value is not in the code of any pass.");
  return shader;
}

}  // namespace mainimage
