#include "runtime/compare/explore/explore.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "runtime/compare/explore/input_search.h"

namespace mainimage::compare {
namespace {

constexpr double kSinglePassSeconds = 1;
constexpr double kMultiPassSeconds = 3;
constexpr double kSearchWeight = 15;
constexpr int kMaxSearchTrials = 64;
constexpr int kMinSearchTrials = 6;      // This many run even if every branch has been reached.
constexpr double kTrialsPerSearch = 12;  // The search's trials are sized so that about this many fit.
// Coverage is measured in at most about this many pixels. A buffer's state may be in a single one.
constexpr double kMeasuredImagePixels = 6000;
constexpr double kMeasuredBufferPixels = 32'000;
constexpr int kMaxMeasuredCalls = 16;  // A script may make thousands in a frame.
constexpr double kMinAffordableTrials = 20;

/// Records the range of the inputs that were drawn.
class InputTally {
 public:
  void add(const Trial& trial, const Scenario& scenario) {
    sizes_.emplace(trial.size.area(), trial.size.width, trial.size.height);
    frameRates_.insert(trial.frameRate);
    for (const Setting& setting : trial.settings) {
      dates_.insert(setting.date);
      if (setting.keys.size() == 1) keys_.insert(setting.keys.front());
      for (const auto& entry : setting.uniforms) uniforms_.insert(entry.first);
    }
    for (const ScenarioFrame& frame : scenario.frames) {
      latestSeconds_ = std::max(latestSeconds_, frame.input.seconds);
      pointers_.emplace(frame.input.mouse.hover.x, frame.input.mouse.hover.y);
    }
  }

  [[nodiscard]] std::vector<std::string> describe(const InputSpace& space) const {
    std::vector<std::string> varied;
    if (space.variesSize && !sizes_.empty()) {
      const auto [area, width, height] = *sizes_.rbegin();
      varied.push_back(fmt::format("{} sizes up to {}x{}", sizes_.size(), width, height));
    }
    if (space.variesTime) varied.push_back(fmt::format("time up to {:.0f} s", latestSeconds_));
    if (space.variesFrameRate) varied.push_back(fmt::format("{} frame rates", frameRates_.size()));
    if (space.variesDate) varied.push_back(fmt::format("{} dates", dates_.size()));
    if (space.variesMouse) varied.push_back(fmt::format("{} mouse positions", pointers_.size()));
    if (space.variesKeys) varied.push_back(fmt::format("{} keys alone", keys_.size()));
    for (const VariedUniform& uniform : space.uniforms) {
      if (uniforms_.contains(uniform.names.front())) varied.push_back("uniform " + uniform.names.front());
    }
    return varied;
  }

 private:
  std::set<std::tuple<std::size_t, int, int>> sizes_;
  std::set<double> frameRates_;
  std::set<LocalDate> dates_;
  std::set<int> keys_;
  std::set<std::string> uniforms_;
  std::set<std::pair<double, double>> pointers_;
  double latestSeconds_ = 0;
};

class Explorer {
 public:
  Explorer(const InputSpace& space, ExploredSide original, ExploredSide port)
      : space_(space), sides_{original, port}, examiner_(space, original.side, port.side), search_(space) {}

  void run(double effort) {
    const bool isSinglePass = !space_.hasScript && std::ranges::all_of(sides_, [](const ExploredSide& each) {
      return each.side.compiled->plan.steps.size() == 1;
    });
    double budget = effort * kOperationsPerSecond * (isSinglePass ? kSinglePassSeconds : kMultiPassSeconds);
    // These trials run whatever they cost. They also measure the cost of a pixel.
    for (Trial& trial : search_.mixedTrials()) {
      const Size fullSize = trial.size;
      if (space_.variesSize) trial.size = smallestSizeLike(fullSize, space_);
      trial.isBrief = true;
      if (runTrial({trial, fullSize})) return;
    }
    std::vector<Sweep> sweeps = sweepsOf(space_);
    // Each trial begins by drawing Cube A, which may cost more than all of its frames.
    if (const double perTrial = costs().perTrial; perTrial * kMinAffordableTrials > budget) {
      sweeps = {mergeSweeps(sweeps, space_)};
      budget += spent_ + 2 * perTrial;
    }
    double totalWeight = kSearchWeight;
    for (const Sweep& sweep : sweeps) totalWeight += sweep.weight;
    double weightLeft = totalWeight;
    // What a sweep leaves goes to the later ones, but one that overruns takes at most half of theirs.
    const auto allowanceFor = [&](double weight) {
      const double share = std::max((budget - spent_) / weightLeft, budget / totalWeight / 2);
      weightLeft -= weight;
      return weight * share;
    };

    std::set<std::string> incomplete;
    for (Sweep& sweep : sweeps) {
      const double allowance = allowanceFor(sweep.weight);
      const SweepPlan plan = planSweep(sweep, allowance, costs(), space_, canSample());
      if (!sweep.name.empty() && !plan.isComplete) incomplete.insert(sweep.name);
      if (plan.trials.empty()) incomplete.insert("kinds of input");
      if (std::ranges::any_of(plan.trials, [&](const PlannedTrial& each) { return runTrial(each); })) return;
    }
    if (search(allowanceFor(kSearchWeight))) return;
    if (std::optional<Finding> finding = examiner_.reexamine()) result.finding = std::move(finding);
    result.faintFinding = examiner_.worstOfRounding();

    if (examiner_.hasSeenRounding())
      result.notes.push_back(
          {Severity::Note, "rounding", "A few pixels differ, by no more than rounding explains."});
    if (!space_.constantUniforms.empty()) {
      result.notes.push_back(
          {Severity::Note, "constant-uniform",
           fmt::format("Shadertoy has no custom uniforms, so only one value of {} was compared.",
                       fmt::join(space_.constantUniforms, ", "))});
    }
    if (!incomplete.empty()) {
      result.notes.push_back(
          {Severity::Note, "out-of-budget",
           fmt::format("The shaders are too slow to try all {}. Raise --effort to try more.",
                       fmt::join(incomplete, ", "))});
    }
  }

  Exploration result;
  InputTally tally;
  std::int64_t frames = 0;

 private:
  [[nodiscard]] CostModel costs() const {
    CostModel model;
    for (const auto& [side, coverage] : sides_) model.addSide(*side.compiled, coverage);
    return model;
  }

  [[nodiscard]] bool canSample() const {
    return std::ranges::none_of(
        sides_, [](const ExploredSide& each) { return each.side.compiled->plan.steps.back().hasFeedback; });
  }

  [[nodiscard]] bool hasUnreachedCode() const {
    return std::ranges::any_of(sides_, [](const ExploredSide& each) {
      return std::ranges::any_of(each.side.compiled->plan.steps,
                                 [&](const Step& step) { return each.coverage.isIncomplete(step.pass); });
    });
  }

  /// This and runTrial() return whether the images differ.
  bool search(double allowance) {
    const double end = spent_ + allowance;
    for (int i = 0; i < (hasUnreachedCode() ? kMaxSearchTrials : kMinSearchTrials) && spent_ < end; ++i) {
      const Sweep sweep = {.trials = {search_.next()}, .isDemanded = true};
      for (const PlannedTrial& each :
           planSweep(sweep, allowance / kTrialsPerSearch, costs(), space_, canSample()).trials) {
        if (runTrial(each)) return true;
      }
    }
    return false;
  }

  bool runTrial(PlannedTrial planned) try {
    Trial& trial = planned.trial;
    if (space_.hasFeedback) std::ranges::stable_sort(trial.settings, {}, &Setting::seconds);
    TrialScenario played = scenarioOf(trial, space_);
    Scenario& scenario = played.scenario;
    const std::shared_ptr<const CompiledShader>& original = sides_[0].side.compiled;
    const std::shared_ptr<const CompiledShader>& port = sides_[1].side.compiled;
    addTestSignals(scenario, *original, *port);

    std::set<std::size_t> fruitful;
    const auto measureIn = [&](Renderer& renderer, std::size_t index, std::size_t pass, const auto& measure) {
      Coverage& coverage = sides_[&renderer.shader() == original.get() ? 0 : 1].coverage;
      // The first and last frames keep the estimate of the cost current.
      if (!coverage.isIncomplete(pass) && index != 0 && index + 1 != scenario.frames.size()) return;
      const std::size_t before = coverage.reachedCount();
      measure(coverage);
      if (coverage.reachedCount() > before) fruitful.insert(played.settingOfFrame[index]);
    };
    int callsInFrame = 0;
    const auto afterPass = [&](Renderer& renderer, const Step& step, std::size_t index) {
      callsInFrame = 0;
      measureIn(renderer, index, step.pass, [&](Coverage& coverage) {
        coverage.measure(renderer, step, scenario.frames[index].input,
                         measuredCellSize(renderer, step, planned));
      });
    };
    const auto afterCall = [&](Renderer& renderer, std::size_t index, std::size_t pass,
                               const Redraw& redraw) {
      if (++callsInFrame > kMaxMeasuredCalls) return;
      measureIn(renderer, index, pass,
                [&](Coverage& coverage) { coverage.measureCall(renderer.canvas(), pass, redraw); });
    };
    const Observation observed =
        runSideBySide(scenario, original, port, {planned.cellSize, afterPass, afterCall});
    frames += std::ssize(scenario.frames);
    tally.add(trial, scenario);
    for (const std::size_t setting : fruitful) {
      Trial seed = trial;
      seed.size = planned.fullSize;
      seed.isBrief = false;
      search_.keep(seed, setting);
    }
    if (planned.cellSize == 0) lookForContent(observed.original);

    std::optional<Finding> finding = examiner_.examine(planned, scenario, observed);
    const bool differs = finding.has_value();
    const auto feedsWrongValues = [&](const Step& step) {
      return step.hasFeedback && observed.wrongBuffers[step.target];
    };
    if (!differs && !result.finding && std::ranges::any_of(original->plan.steps, feedsWrongValues))
      finding = examiner_.excerpt(scenario, scenario.frames.size() - 1);
    if (finding) result.finding = std::move(finding);
    spent_ += costs().ofTrial(trial, space_, planned.cellSize) + examiner_.takeCost(costs());
    return differs;
  } catch (const InputError&) {
    return false;  // The image or a buffer is too large with these inputs, so no user can draw it either.
  } catch (const ShaderError& error) {
    if (!result.scriptError) result.scriptError = error.diagnostics().front();
    return false;
  }

  static int measuredCellSize(Renderer& renderer, const Step& step, const PlannedTrial& planned) {
    if (step.target == kImageTarget && planned.cellSize != 0) return planned.cellSize;
    const double area = static_cast<double>(
        (step.target == kCubeTarget ? renderer.shader().targets[kCubeTarget].size : renderer.size()).area());
    const double pixels = step.target < kCubeTarget ? kMeasuredBufferPixels : kMeasuredImagePixels;
    return 2 * static_cast<int>(std::ceil(std::sqrt(area / pixels)));
  }

  void lookForContent(const FrameSet& images) {
    if (!firstImage_) firstImage_ = images.begin()->second;
    result.hasSeenContent = result.hasSeenContent || std::ranges::any_of(images, [&](const auto& entry) {
                              return !isOneColor(entry.second, *firstImage_, {});
                            });
  }

  const InputSpace& space_;
  std::array<ExploredSide, 2> sides_;
  Examiner examiner_;
  InputSearch search_;
  std::optional<Image> firstImage_;
  double spent_ = 0;
};

}  // namespace

Exploration explore(const InputSpace& space, ExploredSide original, ExploredSide port, double effort,
                    Evidence& evidence) {
  Explorer explorer(space, original, port);
  explorer.run(effort);
  evidence.frames += explorer.frames;
  evidence.varied = explorer.tally.describe(space);
  return std::move(explorer.result);
}

}  // namespace mainimage::compare
