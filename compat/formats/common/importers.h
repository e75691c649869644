// One importer for each dialect. None throws for faulty code.
#pragma once

#include "compat/formats/common/collection.h"
#include "compat/formats/common/program_source.h"

namespace mainimage {

[[nodiscard]] Shader importPlainGlsl(const ProgramSource& source, const Origin& origin);
[[nodiscard]] Shader importP5(const ProgramSource& source, const Origin& origin);
[[nodiscard]] Shader importWgld(const ProgramSource& source, const Origin& origin);
[[nodiscard]] Shader importSandbox(const ProgramSource& source, const Origin& origin);
[[nodiscard]] Shader importTwigl(const ProgramSource& source, const Origin& origin);
[[nodiscard]] Shader importUnity(const ProgramSource& source, const Origin& origin);

namespace p5 {
struct Sketch;
}

/// Binds the uniforms and the pictures that a sketch sets.
void bindSketchUniforms(Shader& shader, const p5::Sketch& sketch);

}  // namespace mainimage
