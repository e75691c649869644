#include "compat/glsl/emit/parse_pass.h"

#include <fmt/format.h>

#include "compat/base/limits.h"
#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/emit/entry_point.h"
#include "compat/glsl/emit/translate.h"
#include "compat/glsl/parse/program.h"

namespace mainimage {
namespace {

/// Returns the prelude and the pieces from `first` up to `end`. Earlier pieces are left empty, so that all
/// keep their indices.
std::vector<std::string_view> textsOf(const std::string& prelude, const std::vector<const CodePiece*>& pieces,
                                      std::size_t first, std::size_t end) {
  std::vector<std::string_view> texts(first + 1);
  texts.front() = prelude;
  std::size_t bytes = 0;
  for (std::size_t i = first; i < end; ++i) bytes += texts.emplace_back(pieces[i]->text).size();
  glsl::checkLimit(bytes, limits::kMaxCodeBytes, "bytes in one pass");
  return texts;
}

ParsedStage parseShadertoyPass(std::vector<std::string_view> texts, PassKind kind, bool isTraced,
                               std::vector<glsl::CodeError>* errors) {
  const auto parse = [&] {
    ParsedStage stage;
    stage.program = glsl::parse(
        glsl::preprocess(texts, shadertoyPreprocessorOptions(kind), isTraced ? &stage.trace : nullptr), 1,
        errors);
    stage.entry = findEntryPoint(stage.program, kind);
    return stage;
  };
  if (ParsedStage stage = parse(); stage.entry != glsl::kNone) return stage;
  texts.emplace_back(kOldFooter);
  if (ParsedStage stage = parse(); stage.entry != glsl::kNone) return stage;
  throw glsl::CodeError("no-entry-point", fmt::format("The code does not define {}.", entrySignature(kind)),
                        {});
}

}  // namespace

std::vector<ParsedStage> parseStages(const Shader& shader, const Pass& pass, bool isTraced,
                                     std::vector<glsl::CodeError>* errors) {
  if (!shader.faults.empty()) throw ShaderError(shader.faults);
  const std::string prelude = preludeOf(pass);
  const std::vector<const CodePiece*> pieces = piecesOf(shader, pass);
  const std::size_t firstOfVertex = pieces.size() - (pass.host ? pass.host->vertex.size() : 0);
  std::vector<ParsedStage> stages;
  try {
    const std::vector<std::string_view> fragment = textsOf(prelude, pieces, 0, firstOfVertex);
    stages.push_back(
        pass.host ? parseHostedStage(fragment, StageKind::Fragment, shader.traits.glsl, isTraced, errors)
                  : parseShadertoyPass(fragment, pass.kind, isTraced, errors));
    if (firstOfVertex < pieces.size())
      stages.push_back(parseHostedStage(textsOf(prelude, pieces, firstOfVertex, pieces.size()),
                                        StageKind::Vertex, shader.traits.glsl, isTraced, errors));
    for (const ParsedStage& stage : stages) glsl::checkInlinedSize(stage.program, stage.entry);
  } catch (const glsl::CodeError& error) {
    throw toSourceErrors(error, shader, pass);
  }
  return stages;
}

ShaderError toSourceErrors(const glsl::CodeError& error, const Shader& shader, const Pass& pass) {
  return ShaderError({{.id = error.id,
                       .message = error.what(),
                       .pass = nameOf(pass),
                       .location = locate(shader, pass, error.place)}});
}

}  // namespace mainimage
