#include "runtime/inspect/loop_limit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/glsl/analysis/ranges.h"
#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/rewrite/edits.h"
#include "runtime/render/renderer.h"

namespace mainimage {
namespace {

constexpr int kLoopLimit = 65535;
constexpr int kMaxUnrolledLoop = 32;  // Mesa's. An unrolled loop takes no turns.
constexpr std::size_t kMaxCountedLoops = 256;

// The limit is one counter for the whole shader, so once it has run out, any further loop ends after one
// turn. A pixel where that happens gets the colour kCutMark. The uniform, 0, keeps the loop a loop.
constexpr std::array<float, 3> kCutMark = {-1234, 2045, -777};  // Exact in 16 bits too.
constexpr const char* kProbe = R"(
uniform int mi_unset;
vec4 mi_shade(vec4 fragCoord) {{
  vec4 color = mi_unprobed(fragCoord);
  int reached = 1;
  while (reached < mi_unset + 4) reached += reached;
  int most = 0, hungriest = -1;
{}  return reached < 4 ? vec4({}, hungriest) : color;
}}
)";

struct Probed {
  std::size_t pass = 0;
  std::size_t frame = 0;
  int pixel = 0;
  int width = 0;
  float hungriest = 0;  // Into the loops that were counted, unless the shader itself painted the mark.
};

bool mayReachLimit(const Shader& shader, const Pass& pass) {
  if (pass.kind == PassKind::Sound) return false;
  const std::vector<ParsedStage> stages = parseStages(shader, pass);
  double turns = 0;
  for (const ParsedStage& stage : stages) {
    const int runs = &stage == &stages.front() ? 1 : 5;  // A loop runs the vertex shader for four corners.
    turns += runs * (1 + glsl::maxTotalIterations(stage.program, glsl::Ranges(stage.program), stage.entry));
  }
  return turns >= kLoopLimit;
}

/// The loops of the fragment stage that no compiler unrolls, or all of them if there is none such.
std::vector<int> loopsWorthCounting(const glsl::Program& program) {
  const glsl::Ranges ranges(program);
  std::vector<int> loops;
  for (int index = 0; index < std::ssize(program.statements); ++index) {
    if (program.statements[index].kind == glsl::StatementKind::Loop) loops.push_back(index);
  }
  const auto isShort = [&](int loop) { return ranges.maxIterations(loop) <= kMaxUnrolledLoop; };
  if (!std::ranges::all_of(loops, isShort)) std::erase_if(loops, isShort);
  loops.resize(std::min(loops.size(), kMaxCountedLoops));
  return loops;
}

TranslatedPass translateWithProbe(const Shader& shader, const Pass& pass,
                                  const std::vector<int>& countedLoops) {
  const auto count = [&](const glsl::Program& program, glsl::Edits& edits) {
    for (std::size_t i = 0; i < countedLoops.size(); ++i) {
      const glsl::Span body =
          program.statements[glsl::partsOf(program, program.statements[countedLoops[i]]).body].tokens;
      edits.insertBefore(0, fmt::format("int mi_turns{} = 0;", i));
      edits.insertBefore(body.first, fmt::format("{{ ++mi_turns{};", i));
      edits.insertAfter(body.last, "}");
    }
  };
  std::string ranking;
  for (std::size_t i = 0; i < countedLoops.size(); ++i)
    ranking += fmt::format("  if (mi_turns{0} > most) {{ most = mi_turns{0}; hungriest = {0}; }}\n", i);
  TranslatedPass translated = translate(shader, pass, {.lastRewrite = count});
  wrapShade(translated, "mi_unprobed", fmt::format(kProbe, ranking, fmt::join(kCutMark, ", ")));
  return translated;
}

std::optional<Probed> playProbed(const std::shared_ptr<const CompiledShader>& compiled, Size size,
                                 std::span<const FrameInput> frames,
                                 const std::set<std::string>& probedPasses) {
  Renderer renderer(compiled, size);
  std::optional<Probed> found;
  std::size_t frame = 0;
  renderer.observePasses([&](const Step& step) {
    const Pass& pass = compiled->shader.passes[step.pass];
    if (found || !probedPasses.contains(nameOf(pass))) return;
    const gl::Texture& drawn = renderer.contentsOf(step.target);
    for (int face = 0; face < drawn.layout().faceCount() && !found; ++face) {
      const std::vector<float> values = renderer.canvas().readFloats(drawn, face);
      for (int pixel = 0; pixel < std::ssize(values) / 4 && !found; ++pixel) {
        const float* color = &values[4 * pixel];
        if (std::equal(kCutMark.begin(), kCutMark.end(), color))
          found = {step.pass, frame, pixel, drawn.size().width, color[3]};
      }
    }
  });
  for (; frame < frames.size() && !found; ++frame) renderer.draw(frames[frame]);
  return found;
}

}  // namespace

std::optional<LoopCut> findLoopCut(const gl::Device& device, const Shader& shader, CompileOptions options,
                                   Size size, std::span<const FrameInput> frames) {
  if (!device.isSoftware) return std::nullopt;
  std::set<std::string> hazards;
  for (const Pass& pass : shader.passes) {
    if (mayReachLimit(shader, pass)) hazards.insert(nameOf(pass));
  }
  if (hazards.empty()) return std::nullopt;

  std::vector<int> loops;
  options.stage = Stage::Fragment;
  options.keepAlpha = options.keepFloatImage = true;
  options.translator = [&](const Shader& whole, const Pass& pass) {
    return hazards.contains(nameOf(pass)) ? translateWithProbe(whole, pass, loops)
                                          : translate(whole, pass, options.cache);
  };
  const std::optional<Probed> cut = playProbed(compileShader(device, shader, options), size, frames, hazards);
  if (!cut) return std::nullopt;

  // Counting costs time, so only now are the loops of that pass told apart.
  const Pass& pass = shader.passes[cut->pass];
  const glsl::Program program = std::move(parseStages(shader, pass).front().program);
  hazards = {nameOf(pass)};
  loops = loopsWorthCounting(program);
  int blamed = loops.empty() ? glsl::kNone : 0;
  if (loops.size() > 1) {
    const std::optional<Probed> counted =
        playProbed(compileShader(device, shader, options), size, frames.first(cut->frame + 1), hazards);
    const bool namesOne =
        counted && counted->hungriest >= 0 && counted->hungriest < static_cast<float>(loops.size());
    blamed = namesOne ? static_cast<int>(counted->hungriest) : glsl::kNone;
  }
  const glsl::SourceLine place = blamed == glsl::kNone
                                     ? glsl::SourceLine()
                                     : program.tokens[program.statements[loops[blamed]].tokens.first].place;
  const int x = cut->pixel % cut->width;
  const int y = cut->pixel / cut->width;
  return LoopCut{
      cut->pass,
      cut->frame,
      x,
      y,
      {Severity::Warning, "loop-limit",
       fmt::format(
           "llvmpipe ends all loops after 65,535 turns in one pixel, and this pass needs more, first at "
           "pixel ({}, {}) of frame {}. A GPU draws another picture, or hangs if the loop never ends. "
           "Take fewer turns, or draw it on a GPU",
           x, y, frames[cut->frame].frame),
       nameOf(pass), locate(shader, pass, place)}};
}

}  // namespace mainimage
