// The rewrites that make a shader faster to compile or to draw. Each is defined in a file named after it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compat/glsl/analysis/ranges.h"
#include "compat/glsl/parse/program.h"
#include "compat/glsl/rewrite/edits.h"

namespace mainimage::glsl {

/// Whether the loop is known to end, but too long to be unrolled.
[[nodiscard]] inline bool isLongLoop(const Ranges& ranges, int loop) {
  return !mayBeUnrolled(ranges.maxIterations(loop)) && ranges.maxIterations(loop) < kUnbounded;
}

/// This uniform holds the words of the tables. It is a uint array, or a usampler2D with rows of kTableWidth.
constexpr const char* kTablesUniform = "mi_tables";
constexpr int kTableWidth = 2048;
/// A shorter array is never moved.
constexpr int kMinTableLength = 64;

/// const float t[] = float[](.1, .2, ...); t[i]   ->   mi_table0(i), which reads kTablesUniform
///
/// Mesa's compile time grows with the square of all tables' length, and NVIDIA refuses a long table. A table
/// stays if the driver may fold a read of it, since it rounds constants differently. Returns the words for
/// the uniform. This must run after clampIndices and foldUndefinedConstants.
[[nodiscard]] std::vector<std::uint32_t> moveTables(const Program& program, Edits& edits, bool isForLlvmpipe);

/// for (a; b; c) d;   ->   { a; if (b) do { d; c; } while (b); }
///
/// llvmpipe leaves a loop only at the end of its body. After a test at the top has failed, it runs the body
/// once more with every pixel masked, so a loop of three iterations costs four. This must run after all
/// rewrites that edit expressions or wrap statements.
void rotateLoops(const Program& program, const Ranges& ranges, bool readsMipmaps, Edits& edits);

/// The names of the uniforms that hold precomputed values start with this. Each is a vec4 or an array of
/// them.
constexpr const char* kPrecomputedPrefix = "mi_precomputed";

struct Precomputation {
  /// This follows the program's code. It declares the uniforms, and replaces the entry point.
  std::string code;
  /// These statements compute element `int mi_element` of each uniform, as a local vec4 of the same name.
  /// They call the program's functions.
  std::string statements;
};

/// float map(vec3 p) { return p.y + sin(iTime); }   ->   float mi_copy0(vec3 p) { return p.y +
/// mi_precomputed0.x; }
///
/// It takes work that depends only on uniforms, or also on the counter of one long loop, out of the pixels.
/// The functions are copied for each call that needs it, with their edits, so this must run last. The result
/// is empty if there is little to gain.
[[nodiscard]] Precomputation precomputeUniformWork(const Program& program, const Ranges& ranges, int entry,
                                                   const Edits& edits);

}  // namespace mainimage::glsl
