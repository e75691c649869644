#include "compat/translate/parse_pass.h"

#include <fmt/core.h>

#include "compat/base/limits.h"
#include "compat/parse/parse.h"
#include "compat/parse/workload.h"
#include "compat/translate/entry_point.h"
#include "compat/translate/prelude.h"
#include "compat/translate/translate.h"

namespace mainimage {
namespace {

/// The prelude, and the pieces from `first` up to `end`. Earlier ones are empty, so that all keep their
/// numbers.
std::vector<std::string_view> textsOf(const std::string& prelude, const std::vector<const CodePiece*>& pieces,
                                      std::size_t first, std::size_t end) {
  std::vector<std::string_view> texts(first + 1);
  texts.front() = prelude;
  std::size_t bytes = 0;
  for (std::size_t i = first; i < end; ++i) bytes += texts.emplace_back(pieces[i]->text).size();
  if (bytes > limits::kCodeBytes) {
    throw glsl::CodeError("too-large",
                          fmt::format("the code is over the limit of {} MiB", limits::kCodeBytes >> 20), {});
  }
  return texts;
}

HostedStage parseSitePass(std::vector<std::string_view> texts, PassKind kind, bool isTraced) {
  const auto parse = [&] {
    HostedStage stage;
    stage.program = glsl::parse(
        glsl::preprocess(texts, sitePreprocessorOptions(kind), isTraced ? &stage.trace : nullptr), 1);
    stage.entry = findEntryPoint(stage.program, kind);
    return stage;
  };
  if (HostedStage stage = parse(); stage.entry != glsl::kNone) return stage;
  texts.emplace_back(kOldFooter);
  if (HostedStage stage = parse(); stage.entry != glsl::kNone) return stage;
  throw glsl::CodeError("no-entry-point", fmt::format("the code does not define {}", entrySignature(kind)),
                        {});
}

}  // namespace

std::vector<HostedStage> parseStages(const Shader& shader, const Pass& pass, bool isTraced) {
  if (!shader.faults.empty()) throw ShaderError(shader.faults);
  const std::string prelude = preludeOf(pass);
  const std::vector<const CodePiece*> pieces = piecesOf(shader, pass);
  const std::size_t firstOfVertex = pieces.size() - (pass.host ? pass.host->vertex.size() : 0);
  std::vector<HostedStage> stages;
  try {
    const std::vector<std::string_view> fragment = textsOf(prelude, pieces, 0, firstOfVertex);
    stages.push_back(pass.host ? parseHostedStage(fragment, StageKind::Fragment, isTraced)
                               : parseSitePass(fragment, pass.kind, isTraced));
    if (firstOfVertex < pieces.size())
      stages.push_back(parseHostedStage(textsOf(prelude, pieces, firstOfVertex, pieces.size()),
                                        StageKind::Vertex, isTraced));
    for (const HostedStage& stage : stages) glsl::checkWorkload(stage.program, stage.entry);
  } catch (const glsl::CodeError& error) {
    throw blameAuthor(error, shader, pass);
  }
  return stages;
}

ShaderError blameAuthor(const glsl::CodeError& error, const Shader& shader, const Pass& pass) {
  return ShaderError({{.id = error.id,
                       .message = error.what(),
                       .pass = nameOf(pass),
                       .location = locate(shader, pass, error.place)}});
}

}  // namespace mainimage
