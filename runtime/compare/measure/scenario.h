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
  Feedback,  // It is drawn only if later frames depend on it.
  Compared,  // It is always drawn, and kept if it differs.
  Key,       // Hypotheses are tested on it.
};

struct ScenarioFrame {
  FrameInput input;
  FrameRole role = FrameRole::Feedback;
  std::string event;
};

/// The frames that both sides draw, and how alike they must be.
struct Scenario {
  Size size;
  std::vector<ScenarioFrame> moments;
  Tolerance tolerance;
};

/// A shader as it ran, and how to compile it again.
struct Side {
  std::shared_ptr<const CompiledShader> compiled;
  CompileOptions options;
};

[[nodiscard]] Side compileSide(const gl::Device& device, const Shader& shader, CompileOptions options,
                               const glsl::Guarantees& guarantees);

/// Pictures by the index of their moment: RGBA, with the bottom row first.
using FrameSet = std::map<std::size_t, Image>;

/// The job's frames, then later times, with a press, a drag, a release and keys. Both shaders get the same
/// made-up signal on every audio and video channel.
[[nodiscard]] Scenario scriptedScenario(const Job& job, const CompiledShader& original,
                                        const CompiledShader& port);

/// Puts a renderer back to before its first frame. Pixels that it never draws will be opaque black.
void startAfresh(Renderer& renderer);

[[nodiscard]] Image pictureOf(Renderer& renderer);

}  // namespace mainimage::compare
