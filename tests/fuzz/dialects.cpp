// The importers of the dialects, with the interpreter of p5.js sketches and the reader of ShaderLab.
#include "compat/formats/formats.h"

#include "compat/base/text.h"
#include "tests/fuzz/harness.h"

namespace mainimage::fuzz {

void feed(std::string_view input) {
  const std::string text = decodeText(input);
  ProgramSource draft;
  Origin origin{"shader.frag"};
  for (const NamedPart& part : splitIntoParts(text)) {
    if (part.name.empty()) draft.fragment = {{origin.name, std::string(part.text)}};
    if (part.name.ends_with(".vert")) draft.vertex = {{part.name, std::string(part.text)}};
    if (part.name.ends_with(".js")) draft.sketch = {{part.name, std::string(part.text)}};
    if (part.name == "dialect") origin.dialect = trim(part.text);
  }
  const ImportResult attempt = importProgram(draft, origin);
  if (attempt.errors.empty()) translateAll(attempt.shader);
}

}  // namespace mainimage::fuzz
