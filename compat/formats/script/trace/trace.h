// Finds formulas for what a script draws, in terms of the size, the time and the mouse, so that a port needs
// no script. The script runs with traced numbers, and the formulas are then compared with a real run.
#pragma once

#include <set>
#include <string>

#include "compat/formats/script/run/script_package.h"

namespace mainimage {

/// The frames are those of readScriptFrame(), but with the numbers of postfix.h, and without strokes.
struct ScriptTrace {
  Json start;    // The calls before the first frame.
  Json earlier;  // The calls of the frame before `frame`.
  Json frame;
  bool hasStrokes = false;
  std::set<std::string>
      wrongUniforms;  // Their formulas do not hold, mostly since they depend on earlier frames.
};

/// Throws InputError or ShaderError, with the id "not-portable" if the frames differ in more than numbers.
[[nodiscard]] ScriptTrace traceScript(const ScriptPackage& package, int checkedFrames);

/// Returns the formulas that hold. If a uniform is set several times in a frame, the last counts.
[[nodiscard]] UniformTable traceUniforms(const ScriptPackage& package);

[[noreturn]] void refuseScriptPort(const std::string& reason);

}  // namespace mainimage
