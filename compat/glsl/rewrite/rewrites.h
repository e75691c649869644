// The rewrites that make a native driver behave like WebGL. Most are defined in a file named after them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compat/glsl/analysis/hazard.h"
#include "compat/glsl/parse/program.h"
#include "compat/glsl/rewrite/edits.h"
#include "compat/glsl/rewrite/guarantees.h"

namespace mainimage::glsl {

/// Marks the variables, functions or expressions that a rewrite may skip. An empty mask skips none.
using SkipMask = std::vector<bool>;

[[nodiscard]] inline bool isSkipped(const SkipMask& mask, std::size_t index) {
  return index < mask.size() && mask[index];
}

/// float a, b[2];   ->   float a = 0.0, b[2] = float[2](0.0, 0.0);
/// void f(out vec2 p) { ... }   ->   void f(out vec2 p) { p = vec2(0); ... }
void zeroVariables(const Program& program, Edits& edits, InitialValue initial = InitialValue::Zero,
                   const SkipMask& variables = {});

/// float a[999];   ->   float a[999]; for (int i = 0; i < 999; ++i) a[i] = 0.0;
///
/// NVIDIA rejects a long initializer list. Returns the functions that clear globals, to be called first.
[[nodiscard]] std::vector<std::string> zeroLongArrays(const Program& program, Edits& edits,
                                                      InitialValue initial = InitialValue::Zero,
                                                      const SkipMask& variables = {});

/// float f() { if (c) return 1.; }   ->   float f() { if (c) return 1.; return 0.0; }
void addMissingReturns(const Program& program, Edits& edits, InitialValue initial = InitialValue::Zero,
                       const SkipMask& functions = {});

/// a[i]   ->   a[clamp(i, 0, 2)]
void clampIndices(const Program& program, Edits& edits, const SkipMask& expressions = {});

/// a[i]   ->   a[uint(i) % 3u]
///
/// This replaces clampIndices to make an out-of-range index visible without crashing the driver.
void wrapIndices(const Program& program, Edits& edits);

/// smoothstep(1., 0., .25)   ->   float(0.0)
void foldUndefinedConstants(const Program& program, Edits& edits);

/// void mainImage(out vec4 c, vec2 p); void mainImage(inout vec4 c, vec2 p) {}   ->   the definition alone
///
/// Shadertoy added its prototype later, so the qualifiers in old shaders may not match it.
void dropUncalledPrototypes(const Program& program, Edits& edits);

/// void f(vec2) {}   ->   void f(vec2 mi_unused7) {}
void nameParameters(const Program& program, Edits& edits);

/// discard; dFdx(p); texture(t, p, b)   ->   MI_DISCARD(return); MI_DERIVATIVE(dFdx)(p); texture(t, p
/// MI_BIAS(b))
///
/// The fragment and compute stages define these macros differently, so one translation serves both.
void wrapFragmentOnlyCode(const Program& program, Edits& edits);

/// precision mediump float; lowp vec4 c = texture2D(t, uv);   ->   vec4 c = texture(t, uv);
/// float a[2] = {1., 2.};   ->   float a[2] = float[2](1., 2.);
void updateLegacySyntax(const Program& program, Edits& edits);

/// vec2 p = 2 * n / size; x.xxx   ->   vec2 p = float(2 * n) / size; vec3(x)
///
/// GLSL ES has neither desktop GLSL's implicit conversions nor its swizzles of scalars. This must run last.
void makeConversionsExplicit(const Program& program, Edits& edits);

/// in vec2 uv; uniform float a = 1.;   ->   vec2 uv = vec2(0); uniform float a;
///
/// This is for a complete fragment or vertex shader, whose inputs and outputs our own main() then handles.
void privatizeInterface(const Program& program, Edits& edits, InitialValue initial = InitialValue::Zero);

/// float a = iTime, b;   ->   float a = 0.0; void mi_init0() { a = iTime; } float b;
///
/// GLSL ES requires constant initializers, but Shadertoy once did not. Returns the functions to call first.
[[nodiscard]] std::vector<std::string> deferGlobalInitializers(const Program& program, Edits& edits,
                                                               const char* prefix = "mi_init");

/// Writes a constant with every component 0, such as "_tHit(0.0, vec2[2](vec2(0), vec2(0)))". Returns "" for
/// void, a sampler or an array of unknown size.
[[nodiscard]] std::string zeroValue(const Program& program, const Type& type,
                                    InitialValue initial = InitialValue::Zero);

/// Writes a scalar, vector or matrix with exactly these components, such as "vec2(1.0, 0.5)".
[[nodiscard]] std::string spellConstant(const Type& type, const Components& value);

/// Whether the variable is an array too long for zeroValue, declared where a loop can clear it.
[[nodiscard]] bool isZeroedByLoop(const Variable& variable);

/// Writes a statement that sets the variable to zero, or "" if its type has no zero.
[[nodiscard]] std::string zeroingStatement(const Program& program, const Variable& variable,
                                           InitialValue initial);

/// This ivec2 selects the hazards with numbers from x up to, but not including, y.
constexpr const char* kTestedHazardsUniform = "mi_tested";
/// This float must be set to NaN, because a constant NaN could be optimised away.
constexpr const char* kNanUniform = "mi_nan";

/// pow(x, 2.); float d;   ->   pow(mi_wrap0((x)), 2.); float d = 0.0 + float(mi_tests(7));
///
/// A uniform selects the hazards to test, so one compiled program serves all tests. This must run after the
/// rewrites that zero variables.
void instrumentHazards(const Program& program, int entry, std::span<const NumberedHazard> hazards,
                       Edits& edits);

}  // namespace mainimage::glsl
