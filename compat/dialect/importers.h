// One importer for each dialect. None throws for faulty code.
#pragma once

#include "compat/dialect/draft.h"
#include "compat/import/collection.h"

namespace mainimage {

[[nodiscard]] Shader importPlainGlsl(const Draft& draft, const Origin& origin);
[[nodiscard]] Shader importP5(const Draft& draft, const Origin& origin);
[[nodiscard]] Shader importWgld(const Draft& draft, const Origin& origin);
[[nodiscard]] Shader importSandbox(const Draft& draft, const Origin& origin);
[[nodiscard]] Shader importTwigl(const Draft& draft, const Origin& origin);
[[nodiscard]] Shader importUnity(const Draft& draft, const Origin& origin);

namespace p5 {
struct Sketch;
}

/// Binds the uniforms and the pictures that a sketch sets.
void bindSketchUniforms(Shader& shader, const p5::Sketch& sketch);

}  // namespace mainimage
