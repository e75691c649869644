#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compat/glsl/parse/token.h"
#include "compat/glsl/rewrite/guarantees.h"
#include "compat/model/shader.h"
#include "compat/os/disk_cache.h"

namespace mainimage {

namespace glsl {
struct Program;
class Edits;
}  // namespace glsl

/// A uniform that the author declared.
struct DeclaredUniform {
  std::string name;
  std::string type;    // As written: "vec3", "float[8]".
  int components = 0;  // 0 for a sampler.
  bool isUsed = false;
  UniformValue initial;  // What desktop GLSL's `uniform float a = 1.;` gives it.
  glsl::SourceLine place;
};

/// What the code that can run asks of a shader stage.
struct StageNeeds {
  bool discards = false;
  bool discardsBelowEntry = false;  // In a function that the entry point calls.
  bool derivatives = false;         // dFdx and its kin, or a look-up with a bias.
  bool implicitMipLevel = false;
};

/// One pass as GLSL that behaves as it would in WebGL. It is the same for every driver and stage:
/// stage_source.h puts the head and the main() around it.
struct TranslatedPass {
  std::string body;                     // Defines `vec4 mi_shade(vec4 fragCoord)`.
  std::vector<glsl::SourceLine> lines;  // The origin of each line of the body that has one.
  StageNeeds needs;
  std::vector<DeclaredUniform> uniforms;
};

/// For experiments on a shader. The defaults give the site's picture.
struct TranslateOptions {
  glsl::Guarantees guarantees;
  /// Further rewrites of the fragment stage, to run before and after the usual ones.
  std::function<void(const glsl::Program&, glsl::Edits&)> firstRewrite;
  std::function<void(const glsl::Program&, glsl::Edits&)> lastRewrite;
};

/// Needs no GL, and is safe to call from any thread. Throws ShaderError.
[[nodiscard]] TranslatedPass translate(const Shader& shader, const Pass& pass,
                                       const TranslateOptions& options = {});

/// The same, remembered by content and by the version of the translator.
[[nodiscard]] TranslatedPass translate(const Shader& shader, const Pass& pass, const DiskCache& cache);

/// Renames `mi_shade` to `inner` and appends `code`, which defines a new mi_shade that calls it.
void wrapShade(TranslatedPass& translated, std::string_view inner, std::string_view code);

/// Common, the pass's code and its vertex shader. A glsl::Place counts these from 1, after the prelude.
[[nodiscard]] std::vector<const CodePiece*> piecesOf(const Shader& shader, const Pass& pass);

/// The author's line for a place in a translated pass.
[[nodiscard]] Location locate(const Shader& shader, const Pass& pass, glsl::SourceLine place);

}  // namespace mainimage
