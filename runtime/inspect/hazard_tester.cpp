#include "runtime/inspect/hazard_tester.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/glsl/find_hazards.h"
#include "runtime/inspect/black_image.h"
#include "runtime/inspect/test_frames.h"

namespace mainimage {
namespace {

using glsl::ReportPolicy;

constexpr std::size_t kMaxCases = 1000;  // More cases in one program would slow the compiler too much.
constexpr int kMaxPlays = 64;

using Images = std::vector<std::vector<std::uint8_t>>;

/// Returns the fraction of pixels that changed in the frame that differs most.
double largestChange(const Images& first, const Images& second) {
  double largest = 0;
  for (std::size_t i = 0; i < first.size(); ++i)
    largest = std::max(largest, shareOfChangedPixels(first[i], second[i]));
  return largest;
}

}  // namespace

HazardTester::HazardTester(const CompiledShader& compiled, CompileOptions options, Size size)
    : compiled_(compiled), options_(std::move(options)), size_(size) {
  std::map<std::tuple<std::string, int, std::string>, int> numbers;
  for (const Pass& pass : compiled.shader.passes) {
    const std::vector<ParsedStage> stages = parseStages(compiled.shader, pass);
    const std::vector<const CodePiece*> pieces = piecesOf(compiled.shader, pass);
    for (const ParsedStage& stage : stages) {
      for (glsl::Hazard& hazard : findHazards(compiled.shader, pass, stage)) {
        const glsl::SourceLine place = stage.program.tokens[hazard.token].place;
        const CodePiece& piece = *pieces[place.piece - 1];
        const auto [entry, isNew] =
            numbers.try_emplace({piece.file, piece.firstLine + place.line, hazard.message}, cases_.size());
        if (isNew) cases_.emplace_back();
        if (Case& known = cases_[entry->second]; isNew || hazard.policy < known.hazard.policy)
          known = {hazard, &pass, place};
        if (&stage == &stages.front()) hazards_[nameOf(pass)].push_back({std::move(hazard), entry->second});
      }
    }
  }
}

Diagnostics HazardTester::report(std::span<const FrameInput> frames) const {
  const std::vector<int> candidates = listCases([&](const glsl::Hazard& hazard) {
    return !frames.empty() && (hazard.policy == ReportPolicy::NoteUnlessImageChanges ||
                               hazard.policy == ReportPolicy::SilentUnlessImageChanges);
  });
  bool isComplete = candidates.size() < kMaxCases;
  const std::map<int, double> shares = testCases(candidates, frames, isComplete);

  Diagnostics diagnostics;
  for (int i = 0; i < std::ssize(cases_) && diagnostics.size() < kMaxFindings; ++i) {
    const auto shown = shares.find(i);
    if (shown == shares.end() && cases_[i].hazard.policy > ReportPolicy::NoteUnlessImageChanges) continue;
    Diagnostic& diagnostic = diagnostics.emplace_back(diagnosticOfCase(i));
    if (shown == shares.end()) continue;
    const bool isVisible = shown->second >= kMinVisibleShare;
    diagnostic.severity = isVisible ? Severity::Warning : Severity::Note;
    diagnostic.message += isVisible ? fmt::format(" It affects {:.1f}% of the pixels.", 100 * shown->second)
                                    : " It affects a few pixels.";
  }
  if (!isComplete || diagnostics.size() == kMaxFindings) {
    diagnostics.push_back(
        {Severity::Note, "too-many-suspects",
         "There are too many suspect lines to test and list them all. Fix these, and check again."});
  }
  return diagnostics;
}

std::map<int, double> HazardTester::testCases(const std::vector<int>& cases,
                                              std::span<const FrameInput> frames, bool& isComplete) const {
  if (cases.empty()) return {};
  Renderer renderer = prepare(cases, false);
  const auto imagesWith = [&](Group tested) {
    Images images;
    play(renderer, tested, frames, [&](std::size_t frame) {
      if (frame + kSampleFrameCount >= frames.size())
        images.push_back(renderer.canvas().readBytes(renderer.image()));
    });
    return images;
  };
  // Most hazards are harmless, so a group is bisected only if it changes the image.
  const Images baseline = imagesWith({});
  std::map<int, double> shares;
  std::vector<Group> pending = {{0, static_cast<int>(cases.size())}};
  for (int plays = 0; !pending.empty() && plays < kMaxPlays; ++plays) {
    const auto [first, end] = pending.back();
    pending.pop_back();
    const double share = largestChange(baseline, imagesWith({first, end}));
    if (share == 0) continue;
    if (end - first == 1) {
      shares[cases[first]] = share;
    } else {
      pending.insert(pending.end(), {{(first + end) / 2, end}, {first, (first + end) / 2}});
    }
  }
  isComplete &= pending.empty();
  return shares;
}

std::optional<Diagnostic> HazardTester::traceNan(int target, std::span<const FrameInput> frames) const {
  const std::vector<int> candidates = listCases(&glsl::Hazard::canMakeNan);
  if (candidates.empty()) return std::nullopt;
  Renderer renderer = prepare(candidates, true);
  const auto countNans = [&](Group tested) {
    play(renderer, tested, frames, [](std::size_t) {});
    return std::ranges::count_if(renderer.canvas().readFloats(renderer.contentsOf(target)),
                                 [](float value) { return std::isnan(value); });
  };
  // Bisect for the first case that makes a NaN together with all those before it.
  const auto baseline = countNans({});
  Group range = {0, static_cast<int>(candidates.size())};
  if (countNans(range) <= baseline) return std::nullopt;
  while (range.end - range.first > 1) {
    const int middle = (range.first + range.end) / 2;
    (countNans({0, middle}) > baseline ? range.end : range.first) = middle;
  }
  return diagnosticOfCase(candidates[range.first]);
}

std::vector<int> HazardTester::listCases(const std::function<bool(const glsl::Hazard&)>& isWanted) const {
  std::vector<int> numbers;
  for (int i = 0; i < std::ssize(cases_) && numbers.size() < kMaxCases; ++i) {
    if (isWanted(cases_[i].hazard)) numbers.push_back(i);
  }
  return numbers;
}

Diagnostic HazardTester::diagnosticOfCase(int number) const {
  const Case& found = cases_[number];
  return diagnosticOf(found.hazard, compiled_.shader, *found.pass, found.place);
}

Renderer HazardTester::prepare(const std::vector<int>& cases, bool tracesNan) const {
  CompileOptions options = options_;
  options.keepFloatImage = tracesNan;
  options.translator = [&](const Shader& shader, const Pass& pass) {
    std::vector<glsl::NumberedHazard> tested;
    if (const auto hazards = hazards_.find(nameOf(pass)); hazards != hazards_.end()) {
      for (const auto& [hazard, number] : hazards->second) {
        const auto found = std::ranges::lower_bound(cases, number);
        if (found == cases.end() || *found != number) continue;
        tested.push_back({hazard, static_cast<int>(found - cases.begin())});
        if (tracesNan) tested.back().hazard.wrapper.whenTested = "x";
      }
    }
    if (tested.empty()) return translate(shader, pass);
    const int entry = parseStages(shader, pass).front().entry;
    return translate(shader, pass, {.lastRewrite = [&](const glsl::Program& program, glsl::Edits& edits) {
                       instrumentHazards(program, entry, tested, edits);
                     }});
  };
  return {compileShader(compiled_.device, compiled_.shader, options), size_};
}

void HazardTester::play(Renderer& renderer, Group tested, std::span<const FrameInput> frames,
                        const std::function<void(std::size_t)>& afterFrame) {
  for (const CompiledPass& pass : renderer.shader().passes) {
    pass.program.use();
    pass.program.set(glsl::kTestedHazardsUniform, {1.0 * tested.first, 1.0 * tested.end});
    pass.program.set(glsl::kNanUniform, {std::nan("")});
  }
  renderer.rewind();
  renderer.canvas().clear(renderer.image());  // A pass that discards would otherwise show the previous run.
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    renderer.draw(frames[frame],
                  frame + kSampleFrameCount >= frames.size() ? Passes::All : Passes::OnlyFeedback);
    afterFrame(frame);
  }
}

}  // namespace mainimage
