// The rewrites that give a native driver WebGL's behaviour. Each has a file of its name.
#pragma once

#include <string>
#include <vector>

#include "compat/glsl/parse/program.h"
#include "compat/glsl/rewrite/edits.h"
#include "compat/glsl/rewrite/guarantees.h"

namespace mainimage::glsl {

/// For each entry of one of the program's lists, whether a rewrite may pass it over. Empty spares none.
using SkipMask = std::vector<bool>;

[[nodiscard]] inline bool isSkipped(const SkipMask& spared, std::size_t index) {
  return index < spared.size() && spared[index];
}

/// float a, b[2];   ->   float a = 0.0, b[2] = float[2](0.0, 0.0);
/// void f(out vec2 p) { ... }   ->   void f(out vec2 p) { p = vec2(0); ... }
void zeroVariables(const Program& program, Edits& edits, InitialValue unset = InitialValue::Zero,
                   const SkipMask& variables = {});

/// float a[999];   ->   float a[999]; for (int i = 0; i < 999; ++i) a[i] = 0.0;
///
/// NVIDIA refuses a long list of zeros. For globals, returns the functions to call first.
[[nodiscard]] std::vector<std::string> zeroLongArrays(const Program& program, Edits& edits,
                                                      InitialValue unset = InitialValue::Zero,
                                                      const SkipMask& variables = {});

/// float f() { if (c) return 1.; }   ->   float f() { if (c) return 1.; return 0.0; }
void addMissingReturns(const Program& program, Edits& edits, InitialValue unset = InitialValue::Zero,
                       const SkipMask& functions = {});

/// a[i]   ->   a[clamp(i, 0, 2)]
void clampIndices(const Program& program, Edits& edits, const SkipMask& expressions = {});

/// a[i]   ->   a[uint(i) % 3u]
///
/// In place of clampIndices, to make an index that is out of range show without harming a driver.
void wrapIndices(const Program& program, Edits& edits);

/// smoothstep(1., 0., .25)   ->   float(0.0)
void foldUndefinedConstants(const Program& program, Edits& edits);

/// void mainImage(out vec4 c, vec2 p); void mainImage(inout vec4 c, vec2 p) {}   ->   the definition alone
///
/// The site had no prototype at first, so old shaders may differ from it in their qualifiers.
void dropUncalledPrototypes(const Program& program, Edits& edits);

/// void f(vec2) {}   ->   void f(vec2 mi_unused7) {}
void nameParameters(const Program& program, Edits& edits);

/// discard; dFdx(p); texture(t, p, b)   ->   MI_DISCARD(return); MI_DERIVATIVE(dFdx)(p); texture(t, p
/// MI_BIAS(b))
///
/// Each stage defines these macros its own way, so one translation serves both.
void wrapFragmentOnlyCode(const Program& program, Edits& edits);

/// precision mediump float; lowp vec4 c = texture2D(t, uv);   ->   vec4 c = texture(t, uv);
void updateLegacySyntax(const Program& program, Edits& edits);

/// in vec2 uv; uniform float a = 1.;   ->   vec2 uv = vec2(0); uniform float a;
///
/// For a whole fragment or vertex shader, whose inputs and outputs we then fill and read ourselves.
void privatizeInterface(const Program& program, Edits& edits, InitialValue unset = InitialValue::Zero);

/// float a = iTime, b;   ->   float a = 0.0; void mi_init0() { a = iTime; } float b;
///
/// GLSL ES wants constants there, but the site once did not. Returns the functions to call first.
[[nodiscard]] std::vector<std::string> deferGlobalInitializers(const Program& program, Edits& edits,
                                                               const char* prefix = "mi_init");

/// A constant of that type with every component 0: "_tHit(0.0, vec2[2](vec2(0), vec2(0)))".
/// Empty for a type that has none: void, a sampler, an array of unknown size.
[[nodiscard]] std::string zeroValue(const Program& program, const Type& type,
                                    InitialValue unset = InitialValue::Zero);

/// Whether the variable is an array too long to be given a zeroValue, in a place that allows a loop.
[[nodiscard]] bool isZeroedByLoop(const Variable& variable);

/// Sets the variable to zero. Empty if its type has none.
[[nodiscard]] std::string zeroingStatement(const Program& program, const Variable& variable,
                                           InitialValue unset);

}  // namespace mainimage::glsl
