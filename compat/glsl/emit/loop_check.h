// Makes a pass report loops that do not run to their end. Old llvmpipe silently ends every loop once a pixel
// has run 65,535 iterations in all, and on other drivers an endless loop never returns.
//
// while (c) f();   ->   while (c) { if (MI_overruns(0)) break; f(); }
#pragma once

#include <cstdint>
#include <span>

#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/emit/translate.h"

namespace mainimage {

constexpr int kLlvmpipeLoopLimit = 65535;

/// LoopCheck::Guard stops a pixel after this many iterations. A GPU runs them well within its watchdog's
/// time.
constexpr int kMaxGuardedIterations = 1 << 20;

/// A uint. The pass stops drawing once more pixels than this were cut short.
constexpr const char* kMaxCutPixelsUniform = "mi_maxCutPixels";
/// A bool. It gives pixels that were cut short another value, to find out what depends on them.
constexpr const char* kMarksCutsUniform = "mi_marksCuts";

/// The storage buffer that a checked pass writes at binding 0.
struct LoopReport {
  enum class Stop : std::uint32_t { None, TooManyCuts, EndlessLoop };

  Stop stop = Stop::None;  // Once it is set, further pixels are not drawn and cost little.
  std::uint32_t cutPixels = 0;
  std::uint32_t firstPixel = UINT32_MAX;  // It is y << 16 | x.
  std::uint32_t loop = 0;  // The low 12 bits are an index into TranslatedPass::checkedLoops, plus 1; or 0.
};

constexpr int kLoopIndexBits = 12;

/// Returns an upper bound on the loop iterations of one pixel.
[[nodiscard]] double maxIterationsOf(std::span<const ParsedStage> stages);
/// Lowers `wanted` to what a pass with that bound needs.
[[nodiscard]] LoopCheck neededLoopCheck(double iterations, LoopCheck wanted);

/// Adds the checks to one stage. Call this after all other rewrites.
void instrumentLoops(const ParsedStage& stage, LoopCheck check, glsl::Edits& edits,
                     TranslatedPass& translated);

/// Adds the code that the instrumented stages call, and wraps mi_shade.
void finishLoopCheck(LoopCheck check, TranslatedPass& translated);

}  // namespace mainimage
