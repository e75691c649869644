// What passes between a script and us in each frame. The script is untrusted, so its results are checked.
#pragma once

#include "compat/base/json.h"
#include "compat/formats/script/run/script_package.h"

namespace mainimage {

constexpr double kTrialDate = 1'577'880'000;  // This is ScriptInput::date for noon on 1 January 2020.

[[nodiscard]] Json toJson(const ScriptInput& input);

/// Reads `{layers, calls}` from drawing.js. Throws ShaderError.
///
/// Each call has `layer` and `color`. One with `triangles` draws them, and also has `blending`, `uniforms`,
/// `textures`, and `pass` unless it is plain. A texture is `{layer or channel, filter, wrap}`.
/// The other fields of DrawCall, DepthAndCulling and ScriptTexture are optional.
[[nodiscard]] ScriptFrame readScriptFrame(const Json& json, const ScriptPackage& package);

/// These read parts of a frame, and throw Json::exception.
[[nodiscard]] Sampler readScriptSampler(const Json& texture);
[[nodiscard]] PixelFormat readLayerFormat(const Json& layer);

}  // namespace mainimage
