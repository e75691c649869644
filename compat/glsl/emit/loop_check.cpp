#include "compat/glsl/emit/loop_check.h"

#include <fmt/format.h>

#include "compat/glsl/analysis/ranges.h"
#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/rewrite/edits.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxProfiledLoops = 256;

// llvmpipe has one iteration counter for the whole shader. Once that has run out, the small loop in
// MI_checkLoops ends after one iteration too. Its bound is a uniform, so that it is not unrolled. Names that
// a vertex stage uses start with MI_, because withVertexNames() renames those with mi_.
constexpr const char* kLoopCheckHeader = R"(uniform uint mi_maxCutPixels;
uniform bool mi_marksCuts;
uniform int mi_unset;
ivec2 mi_pixel;
int mi_iterations = 0, mi_loop = 0;
bool mi_isCut = false;
bool MI_overruns(int loop) {{
  bool isOver = ++mi_iterations > {limit};
  if (isOver && mi_loop == 0) mi_loop = loop;
  return isOver;
}}
{counters}
#ifdef MI_HAS_STORAGE_BUFFERS
layout(std430, binding = 0) coherent buffer mi_Report {{ uint mi_stop, mi_cutPixels, mi_firstPixel, mi_reportedLoop; }};
void MI_checkLoops() {{
  int reached = 1;
  while (reached < mi_unset + 4) reached += reached;
  bool isEndless = mi_iterations > {limit};
  if (!mi_isCut && (reached < 4 || isEndless)) {{
    mi_isCut = true;
    {ranking}
    atomicMin(mi_firstPixel, uint(mi_pixel.y << 16 | mi_pixel.x));
    atomicMax(mi_reportedLoop, uint(mi_loop));
    if (atomicAdd(mi_cutPixels, 1u) >= mi_maxCutPixels || isEndless) atomicMax(mi_stop, isEndless ? 2u : 1u);
  }}
}}
#else
const uint mi_stop = 0u;
void MI_checkLoops() {{}}
#endif
)";

// Once mi_stop is set, each pixel starts by exhausting its iteration limit, so that every loop ends early.
// Branching around the shader instead would slow down llvmpipe's compiler, and an early discard would change
// its rounding. A driver without storage buffers can report an endless loop only by drawing magenta.
constexpr const char* kCheckedShade = R"(vec4 mi_shade(vec4 fragCoord) {{
  mi_pixel = ivec2(fragCoord.xy);
  bool hasStopped = mi_isCut = mi_stop != 0u;
  mi_iterations = hasStopped ? {0} : 0;
  {1}
  vec4 color = mi_unchecked(fragCoord);
  MI_checkLoops();
  if (hasStopped || mi_iterations < 0) MI_DISCARD(return color);
  if (mi_isCut && mi_marksCuts) color = .5 * color + step(color, vec4(.25));
  return mi_iterations > {0} ? vec4(1, 0, 1, 1) : color;
}}
)";
constexpr const char* kExhaustLlvmpipe = "while (mi_iterations > 0) mi_iterations -= 1 + mi_unset;";

}  // namespace

double maxIterationsOf(std::span<const ParsedStage> stages) {
  double iterations = 0;
  for (const ParsedStage& stage : stages) {
    const int runs = &stage == &stages.front() ? 1 : 5;  // A loop runs the vertex shader for four corners.
    iterations += runs * (1 + maxTotalIterations(stage.program, glsl::Ranges(stage.program), stage.entry));
  }
  return iterations;
}

LoopCheck neededLoopCheck(double iterations, LoopCheck wanted) {
  if (iterations < kLlvmpipeLoopLimit) return LoopCheck::None;
  return wanted == LoopCheck::Guard && iterations <= kMaxGuardedIterations ? LoopCheck::Detect : wanted;
}

void instrumentLoops(const ParsedStage& stage, LoopCheck check, glsl::Edits& edits,
                     TranslatedPass& translated) {
  const glsl::Program& program = stage.program;
  const auto prepend = [&](glsl::Span statement, const std::string& code) {
    edits.insertBefore(statement.first, "{ " + code);
    edits.insertAfter(statement.last, "}");
  };
  for (const glsl::Statement& statement : program.statements) {
    if (statement.kind == glsl::StatementKind::Discard) prepend(statement.tokens, "MI_checkLoops();");
  }
  if (check == LoopCheck::Detect) return;
  const glsl::Ranges ranges(program);
  std::vector<glsl::SourceLine>& loops = translated.checkedLoops;
  for (int index = 0; index < std::ssize(program.statements); ++index) {
    const glsl::Statement& loop = program.statements[index];
    // A loop that Mesa unrolls gets no check, which would change constant folding.
    if (loop.kind != glsl::StatementKind::Loop || glsl::mayBeUnrolled(ranges.maxIterations(index))) continue;
    // LoopCheck::Guard reports only a loop that can be endless, not a bounded loop that runs inside it.
    const bool isListed = check == LoopCheck::Profile ? loops.size() < kMaxProfiledLoops
                                                      : ranges.maxIterations(index) > kMaxGuardedIterations &&
                                                            loops.size() + 1 < 1U << kLoopIndexBits;
    if (isListed) loops.push_back(program.tokens[loop.tokens.first].place);
    const glsl::Span body = program.statements[partsOf(program, loop).body].tokens;
    if (check == LoopCheck::Guard)
      prepend(body, fmt::format("if (MI_overruns({})) break;", isListed ? loops.size() : 0));
    if (check == LoopCheck::Profile && isListed) prepend(body, fmt::format("++MI_count{};", loops.size()));
  }
}

void finishLoopCheck(LoopCheck check, TranslatedPass& translated) {
  std::string counters;
  std::string ranking;
  for (std::size_t i = 1; check == LoopCheck::Profile && i <= translated.checkedLoops.size(); ++i) {
    counters += fmt::format("int MI_count{} = 0;", i);
    ranking += fmt::format("mi_loop = max(mi_loop, MI_count{0} << {1} | {0});", i, kLoopIndexBits);
  }
  translated.loopCheckHeader = fmt::format(kLoopCheckHeader, fmt::arg("limit", kMaxGuardedIterations),
                                           fmt::arg("counters", counters), fmt::arg("ranking", ranking));
  wrapShade(
      translated, "mi_unchecked",
      fmt::format(kCheckedShade, kMaxGuardedIterations, check == LoopCheck::Guard ? "" : kExhaustLlvmpipe));
}

}  // namespace mainimage
