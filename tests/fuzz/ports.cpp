// What reads a shader that translates: the licence reader, the search for unportable code, and the printer of
// ports, whose result must load again.
#include "compat/formats/common/collection.h"
#include "compat/formats/formats.h"
#include "compat/formats/manifest/manifest.h"
#include "compat/glsl/find_hazards.h"
#include "compat/model/licence.h"
#include "tests/fuzz/harness.h"

namespace mainimage::fuzz {

void feed(std::string_view input) {
  const Shader shader = importSnippet(std::string(input), {"image.glsl"});
  const Pass& pass = shader.passes.front();
  (void)describe(licenceOf(shader));
  for (const ParsedStage& stage : parseStages(shader, pass)) {
    for (const glsl::Hazard& hazard : findHazards(shader, pass, stage))
      (void)diagnosticOf(hazard, shader, pass, stage.program.tokens[hazard.token].place);
  }
  // One target an input, since each asks glslang.
  const PortWriter& writer = allFormats()[input.size() % allFormats().size()]->writer;
  if (writer.write == nullptr) return;
  const Port port = writer.write(shader, {}, {});
  if (port.entry != manifest::kFileName) return;
  try {
    translateAll(manifest::read(port.files.at(port.entry), {manifest::kFileName},
                                [&](const std::string& name, bool) { return port.files.at(name); }));
  } catch (const Error& error) {
    require(false, error.what());
  }
}

}  // namespace mainimage::fuzz
