// Turns a frame's input into a script's, and reasons about the draw calls that come back. None of it draws.
#pragma once

#include <span>

#include "compat/model/script.h"
#include "runtime/render/compiled_shader.h"
#include "runtime/render/uniform_values.h"

namespace mainimage {

/// `image` describes the Image pass, whose channels hold the script's media.
[[nodiscard]] ScriptInput scriptInputOf(const Shader& shader, const FrameInput& input, const PassInfo& image);

/// Gives each call to a pass all its uniforms and textures. The user's values outrank the script's.
void completeCalls(ScriptFrame& frame, const CompiledShader& shader, const FrameInput& input, PassInfo image);

/// Whether a call samples a layer that no call before it has drawn.
[[nodiscard]] bool readsEarlierFrames(std::span<const DrawCall> calls);

/// Whether the `later` calls leave the same pixels in every layer with or without the `earlier` ones.
[[nodiscard]] bool supersedes(std::span<const DrawCall> later, std::span<const DrawCall> earlier,
                              const CompiledShader& shader);

}  // namespace mainimage
