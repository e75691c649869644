// Our own stand-ins for Unity's include files, for a unit quad that fills the view of an orthographic
// camera, under OpenGL's conventions, in gamma space and without fog.
#pragma once

#include <optional>
#include <string_view>

namespace mainimage::unity {

/// The HLSL that Unity gives every program: Cg's types and look-ups, the time, the screen and the matrices.
[[nodiscard]] std::string_view implicitHlsl();

/// Nothing if `path` is not one of Unity's files.
[[nodiscard]] std::optional<std::string_view> builtinInclude(std::string_view path);

}  // namespace mainimage::unity
