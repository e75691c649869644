#include "runtime/compare/diagnosis/undo_search.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <span>

namespace mainimage::compare {
namespace {

using align::DifferenceSet;
using Groups = std::vector<DifferenceSet>;

constexpr std::size_t kMaxTypos = 3;
constexpr std::size_t kMaxAlternatives = 6;
constexpr std::size_t kMaxTriedAlone = 32;
constexpr double kMaxMismatchRatioForHint = 0.3;

DifferenceSet unionOf(DifferenceSet all, std::span<const DifferenceSet> groups) {
  for (const DifferenceSet& group : groups) all.insert(group.begin(), group.end());
  return all;
}

Groups eachAlone(const DifferenceSet& differences) {
  Groups groups;
  for (const int difference : differences) groups.push_back({difference});
  return groups;
}

class UndoSearch {
 public:
  UndoSearch(const align::CodeDiff& diff, const Side& port, const Mismatch& mismatch, Deadline deadline)
      : diff_(diff), port_(port), mismatch_(mismatch), deadline_(deadline) {}

  Undone run(UndoEffort effort) {
    std::optional<DifferenceSet> found = tryTypos();
    if (!found && effort == UndoEffort::Full) found = tryAll();
    if (found) {
      // A statement may also differ in ways that do no harm.
      const DifferenceSet least = minimize({}, eachAlone(*found));
      std::vector<Edit> edits = diff_.editsOf(least);
      if (edits.empty()) return {};  // The port does not draw the same image each time.
      return {std::move(edits), true, diff_.isTypo(least), diff_.isOneWord(least)};
    }
    if (tried_.empty() || effort == UndoEffort::Typos) return {};
    const auto nearest = std::ranges::min_element(
        tried_, {}, [](const auto& entry) { return std::pair(entry.second, entry.first.size()); });
    if (nearest->second >= kMaxMismatchRatioForHint * mismatchOf({}) || !diff_.isTypo(nearest->first))
      return {};
    return {diff_.editsOf(nearest->first)};
  }

 private:
  double mismatchOf(const DifferenceSet& undone) {
    if (const auto known = tried_.find(undone); known != tried_.end()) return known->second;
    if (std::chrono::steady_clock::now() > deadline_) return Scorer::kInfinite;
    if (undone.empty()) return tried_[undone] = mismatch_(port_.compiled);
    CompileOptions options = port_.options;
    options.loopCheck = LoopCheck::Guard;  // A mixture of two programs may have an endless loop.
    try {
      return tried_[undone] = mismatch_(compileShader(port_.compiled->device, diff_.undo(undone), options));
    } catch (const ShaderError&) {
      return tried_[undone] = Scorer::kInfinite;
    }
  }

  bool matches(const DifferenceSet& undone) { return !undone.empty() && mismatchOf(undone) == 0; }

  std::optional<DifferenceSet> tryTypos() {
    Groups typos;
    for (const DifferenceSet& statement : diff_.statements()) {
      std::ranges::copy_if(eachAlone(statement), std::back_inserter(typos),
                           [&](const DifferenceSet& each) { return diff_.isTypo(each); });
    }
    typos.resize(std::min(typos.size(), kMaxTypos));
    // A switch comes first, since the blocks that it selects also show as differences.
    Groups alternatives = eachAlone(diff_.alternatives());
    alternatives.resize(std::min(alternatives.size(), kMaxAlternatives));
    for (const DifferenceSet& each : alternatives)
      typos.insert(diff_.isOneWord(each) ? typos.end() : typos.begin(), each);
    const auto found = std::ranges::find_if(typos, [&](const DifferenceSet& typo) { return matches(typo); });
    return found == typos.end() ? std::nullopt : std::optional(*found);
  }

  std::optional<DifferenceSet> tryAll() {
    const Groups& statements = diff_.statements();
    const DifferenceSet all = unionOf({}, statements);
    if (all.empty()) return std::nullopt;
    if (matches(all)) return minimize({}, statements);
    // If the original's own code draws what the port does, the mistake lies outside the code.
    const double before = mismatchOf({});
    if (mismatchOf(all) == before) return std::nullopt;

    // Some differences are needed in the port's host, so those that do harm when undone are left alone.
    Groups helpful;
    Groups harmless;
    Groups valid;
    Groups pending(statements.begin(), statements.begin() + std::min(statements.size(), kMaxTriedAlone));
    for (std::size_t i = 0; i < pending.size(); ++i) {
      const DifferenceSet group = pending[i];
      const double after = mismatchOf(group);
      if (after == 0) return group;
      if (after < before) helpful.push_back(group);
      if (after <= before) harmless.push_back(group);
      if (after < Scorer::kInfinite) valid.push_back(group);
      if (after <= before || group.size() == 1 || pending.size() > 2 * kMaxTriedAlone) continue;
      for (const int difference : group) pending.push_back({difference});
    }
    for (const Groups* groups : {&helpful, &harmless, &valid}) {
      if (matches(unionOf({}, *groups))) return minimize({}, *groups);
    }
    return std::nullopt;
  }

  /// Returns the part of `groups` that `given` needs in order to match, which it does with all of them. This
  /// is Junker's QuickXplain, which takes about k log n trials to find k of n groups.
  DifferenceSet minimize(const DifferenceSet& given, std::span<const DifferenceSet> groups) {
    if (matches(given)) return {};
    if (groups.size() == 1) return groups.front();
    const auto front = groups.first(groups.size() / 2);
    const auto back = groups.subspan(front.size());
    DifferenceSet needed = minimize(unionOf(given, front), back);
    needed.merge(minimize(unionOf(given, {&needed, 1}), front));
    return needed;
  }

  const align::CodeDiff& diff_;
  const Side& port_;
  const Mismatch& mismatch_;
  Deadline deadline_;
  std::map<DifferenceSet, double> tried_;
};

}  // namespace

Mismatch mismatchWith(const Scenario& scenario, const FrameSet& expected, RoundingTest isRounding) {
  return [&, isRounding = std::move(isRounding)](const std::shared_ptr<const CompiledShader>& port) {
    Renderer renderer(port, scenario.size);
    renderer.setLoopMode(LoopMonitor::Mode::DrawAll);
    resetRenderer(renderer);
    std::size_t next = 0;
    auto framesLeft = static_cast<double>(expected.size());
    for (const auto& [index, image] : expected) {
      for (; next < index; ++next) renderer.draw(scenario.frames[next].input, Passes::OnlyFeedback);
      renderer.draw(scenario.frames[next++].input);
      --framesLeft;
      const Image drawn = readImage(renderer);
      const double wrong = coverageOf(wrongPixels(image, drawn, scenario.tolerance));
      if (wrong > 0 &&
          (wrong > scenario.tolerance.outlierFraction || !isRounding || !isRounding(index, drawn)))
        return framesLeft + distance(image, drawn);
    }
    return 0.0;
  };
}

Undone findUndo(const align::CodeDiff& diff, const Side& port, const Mismatch& mismatch, UndoEffort effort,
                Deadline deadline) {
  return UndoSearch(diff, port, mismatch, deadline).run(effort);
}

}  // namespace mainimage::compare
