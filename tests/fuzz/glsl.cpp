// The preprocessor, the parser, constant folding and every rewrite; and the reader of compilers' logs.
#include "compat/formats/common/collection.h"
#include "compat/glsl/emit/compiler_log.h"
#include "compat/glsl/emit/stage_source.h"
#include "tests/fuzz/harness.h"

namespace mainimage::fuzz {

void feed(std::string_view input) {
  const std::vector<NamedPart> parts = splitIntoParts(input);
  Shader shader = importSnippet(std::string(parts.front().text), {"image.glsl"});
  Pass& pass = shader.passes.front();
  if (input.find("mainSound") != std::string_view::npos) pass.kind = PassKind::Sound;
  if (input.find("mainCubemap") != std::string_view::npos) pass.kind = PassKind::Cubemap;
  if (input.find("void main(") != std::string_view::npos) {
    pass.kind = PassKind::Image;
    pass.host.emplace();
  }
  std::string_view log;
  for (const NamedPart& part : parts) {
    if (part.name == "common") shader.common = {{part.name, std::string(part.text)}};
    if (part.name == "vertex" && pass.host) pass.host->vertex = {{part.name, std::string(part.text)}};
    if (part.name == "log") log = part.text;
  }
  const TranslatedPass translated = translate(shader, pass);
  const StageSource source = stageSource(translated, {}, {});
  if (!log.empty())
    (void)toSourceErrors(readCompilerLog(log, source.linesBeforeBody), shader, pass, translated);
}

}  // namespace mainimage::fuzz
