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

/// LoopCheck::Guard stops a pixel after this many iterations, well before a GPU's watchdog would time out.
constexpr int kMaxGuardedIterations = 1 << 20;

/// The pass stops drawing when the number of pixels whose loops were cut short exceeds this uint uniform.
constexpr const char* kMaxCutPixelsUniform = "mi_maxCutPixels";
/// This bool uniform changes the colour of pixels whose loops were cut short, to reveal what depends on them.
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
/// Returns `wanted`, or a cheaper check if that is enough for at most `iterations` iterations per pixel.
[[nodiscard]] LoopCheck neededLoopCheck(double iterations, LoopCheck wanted);

/// Adds the checks to one stage. Call this after all other rewrites.
void instrumentLoops(const ParsedStage& stage, LoopCheck check, glsl::Edits& edits,
                     TranslatedPass& translated);

/// Adds the code that the instrumented stages call, and wraps mi_shade.
void finishLoopCheck(LoopCheck check, TranslatedPass& translated);

}  // namespace mainimage
