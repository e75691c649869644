#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "compat/glsl/parse/lexer.h"
#include "compat/glsl/rewrite/guarantees.h"
#include "compat/model/shader.h"
#include "compat/os/disk_cache.h"

namespace mainimage {

namespace glsl {
struct Program;
class Edits;
}  // namespace glsl

/// A uniform that the author declared. Each member of a named block is one too, such as "ubuf.time".
struct DeclaredUniform {
  std::string name;
  std::string type;    // It is spelled as in the source: "vec3", "float[8]".
  int components = 0;  // It is 0 for a sampler.
  bool isUsed = false;
  UniformValue initial;  // Desktop GLSL allows an initializer, as in `uniform float a = 1.;`.
  glsl::SourceLine place;
};

/// The features of a shader stage that the reachable code uses.
struct StageNeeds {
  bool discards = false;
  bool discardsBelowEntry = false;  // A function other than the entry point discards.
  bool derivatives = false;         // It calls dFdx, dFdy or fwidth, or samples with a bias.
  bool implicitMipLevel = false;
  bool storageImages = false;  // See storage_images.h.
};

/// The code for a program that computes the precomputed uniforms of a pass.
struct PrecomputeCode {
  std::size_t sharedBytes = 0;  // That program starts with this much of the pass's body.
  std::string statements;       // See glsl::Precomputation.
};

/// One pass as GLSL that behaves as it would in WebGL. It is the same for every driver and stage;
/// stage_source.h adds the header and main().
struct TranslatedPass {
  std::string body;                     // Defines `vec4 mi_shade(vec4 fragCoord)`.
  std::vector<glsl::SourceLine> lines;  // The source line of each line of the body, up to mi_shade.
  std::string vertexBody;               // If a script draws the pass, this is its vertex stage with a main().
  StageNeeds needs;
  std::vector<DeclaredUniform> uniforms;
  std::vector<std::string> usedSamplers;  // This includes those of the prelude.
  std::vector<std::uint32_t> tables;      // See glsl::moveTables.
  PrecomputeCode precomputation;
  std::string loopCheckHeader;  // It goes before the body. See loop_check.h.
  std::vector<glsl::SourceLine> checkedLoops;
  /// An upper bound on the loop iterations of one pixel. It is computed only if a LoopCheck is requested.
  double maxIterations = std::numeric_limits<double>::infinity();
  double operations = 0;  // This is a rough estimate for one pixel.

  [[nodiscard]] bool checksLoops() const { return !loopCheckHeader.empty(); }
};

/// How a pass reports loops that do not run to their end. A pass whose loops are provably short is never
/// changed.
enum class LoopCheck {
  None,
  Detect,   // Notices when llvmpipe cuts loops short, at the cost of one small loop for each pixel.
  Profile,  // Like Detect, and also finds the loop with the most iterations.
  Guard     // Like Detect, and also stops endless loops on every driver. This is for interactive use.
};

/// Selects the rewrites of optimize/optimizations.h. A pass that a script draws gets none.
struct Optimizations {
  bool isForLlvmpipe = false;
  bool movesTables = false;
  bool removesWork =
      false;  // For llvmpipe, this rotates loops and precomputes uniform work, except for audio.
};

/// Options for experiments on a shader. The defaults give Shadertoy's image.
struct TranslateOptions {
  glsl::Guarantees guarantees;
  /// Further rewrites of the fragment stage, to run before and after the usual ones.
  std::function<void(const glsl::Program&, glsl::Edits&)> firstRewrite;
  std::function<void(const glsl::Program&, glsl::Edits&)> lastRewrite;
  LoopCheck loopCheck = LoopCheck::None;
  Optimizations optimizations;
};

/// Needs no GL, and is safe to call from any thread. Throws ShaderError.
[[nodiscard]] TranslatedPass translate(const Shader& shader, const Pass& pass,
                                       const TranslateOptions& options = {});

struct RecoveredPass {
  Diagnostics errors;
  std::optional<TranslatedPass>
      rest;  // This lacks the code at fault. It is empty if parsing could not go on.
};

/// Goes on after an error, to find the others. Each error costs another parse.
[[nodiscard]] RecoveredPass translateWithRecovery(const Shader& shader, const Pass& pass);

/// Translates a pass through a disk cache, whose key includes the code and the translator's version.
[[nodiscard]] TranslatedPass translate(const Shader& shader, const Pass& pass, const DiskCache& cache,
                                       LoopCheck loopCheck = LoopCheck::None,
                                       Optimizations optimizations = {});

[[nodiscard]] bool readsMipmaps(const Pass& pass);

/// Renames `mi_shade` to `inner` and appends `code`, which defines a new mi_shade that calls it.
void wrapShade(TranslatedPass& translated, std::string_view inner, std::string_view code);

/// Returns Common, the pass's code and its vertex shader. SourceLine::piece counts these from 1, after the
/// prelude.
[[nodiscard]] std::vector<const CodePiece*> piecesOf(const Shader& shader, const Pass& pass);

/// Converts a line of a translated pass to the file, line and text that the user sees.
[[nodiscard]] Location locate(const Shader& shader, const Pass& pass, glsl::SourceLine place);

}  // namespace mainimage
