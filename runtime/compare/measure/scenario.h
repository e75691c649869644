#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "compat/glsl/rewrite/guarantees.h"
#include "runtime/compare/measure/difference.h"
#include "runtime/export/job.h"
#include "runtime/render/compiled_shader.h"
#include "runtime/render/renderer.h"

namespace mainimage::compare {

enum class FrameRole {
  Feedback,  // The frame is drawn only if later frames depend on it.
  Compared,  // The frame is always drawn, and is kept if it differs.
  Key,       // The frame is always kept, and hypotheses are tested on it.
};

struct ScenarioFrame {
  FrameInput input;
  FrameRole role = FrameRole::Feedback;
  std::string event;
};

/// The frames that both shaders draw, and how closely they must match.
struct Scenario {
  Size size;
  std::vector<ScenarioFrame> frames;
  Tolerance tolerance;
};

/// Two shaders on one driver may round a colour to neighbouring levels, and no more.
constexpr Tolerance kShaderTolerance = {.levels = 1};

/// A simulated mouse and keyboard.
class SimulatedInput {
 public:
  /// Unless the original can tell whether the pointer has been over the image, it starts at the bottom left
  /// corner. A port that can tell then sees what Shadertoy's iMouse says.
  SimulatedInput(Size size, bool originalSeesPointer) : size_(size) {
    if (!originalSeesPointer) mouse.move({});
  }

  /// Returns the pixel at these fractions of the image's size.
  [[nodiscard]] Point at(Point fractions) const;
  /// Call this once a frame. The input keeps a mouse of its own until the simulated one has moved.
  [[nodiscard]] FrameInput addTo(FrameInput input);

  Mouse mouse;
  Keyboard keyboard;

 private:
  Size size_;
};

/// One side of the comparison: the compiled shader, and the options to compile it again.
struct Side {
  std::shared_ptr<const CompiledShader> compiled;
  CompileOptions options;
};

[[nodiscard]] Side compileSide(const gl::Device& device, const Shader& shader, CompileOptions options,
                               const glsl::Guarantees& guarantees);

/// Images by their index in Scenario::frames, as RGBA with the bottom row first.
using FrameSet = std::map<std::size_t, Image>;

/// Prepends the job's pre-roll frames that can affect later frames, and returns their number. Throws
/// InputError if there are too many.
std::size_t prependPreroll(std::vector<ScenarioFrame>& frames, const Job& job, bool hasFeedback);

/// Feeds the live channels of both shaders, which must have been through bindTestSignals().
void addTestSignals(Scenario& scenario, const CompiledShader& original, const CompiledShader& port);

/// Returns the job's frames, followed by later times with a click, a drag, a release and key presses.
[[nodiscard]] Scenario scriptedScenario(const Job& job, const CompiledShader& original,
                                        const CompiledShader& port);

/// Rewinds the renderer and clears its image, so that discarded pixels are opaque black.
void resetRenderer(Renderer& renderer);

[[nodiscard]] Image readImage(Renderer& renderer);

}  // namespace mainimage::compare
