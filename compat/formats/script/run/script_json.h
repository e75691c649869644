// What passes between a script and us in each frame. The script is untrusted, so its results are checked.
#pragma once

#include "compat/base/json.h"
#include "compat/formats/script/run/script_package.h"

namespace mainimage {

constexpr double kTrialDate = 1'577'880'000;  // This is ScriptInput::date for noon on 1 January 2020.

[[nodiscard]] Json toJson(const ScriptInput& input);

/// Reads `{layers, calls, meshes}` from drawing.js. Throws ShaderError.
///
/// A mesh is a list of vertices, or the index of one of the last frame's `meshes`, which this replaces.
/// Each call has `layer` and `color`. One with `triangles` draws the mesh of that index, and also has
/// `blending`, `uniforms`, `textures`, and `pass` unless it is plain. A texture is `{layer or channel,
/// filter, wrap}`. The other fields of DrawCall, DepthAndCulling and ScriptTexture are optional.
[[nodiscard]] ScriptFrame readScriptFrame(const Json& json, const ScriptPackage& package,
                                          ScriptMeshes& meshes);

/// These read parts of a frame, and throw Json::exception.
[[nodiscard]] Sampler readScriptSampler(const Json& texture);
[[nodiscard]] PixelFormat readLayerFormat(const Json& layer);

}  // namespace mainimage
