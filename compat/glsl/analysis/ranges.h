// Interval analysis: bounds on the values of expressions and on the iterations of loops. The bounds are never
// too narrow. A variable that changes is unbounded, unless it is the counter of a plain `for` loop.
#pragma once

#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();

/// Mesa unrolls no loop with more iterations than this.
constexpr int kMaxUnrolledIterations = 32;

/// This takes a result of Ranges::maxIterations, which is one too high for a float counter.
[[nodiscard]] constexpr bool mayBeUnrolled(double maxIterations) {
  return maxIterations <= kMaxUnrolledIterations + 1;
}

/// A guess of how often a long loop runs. Most end early, as when a ray hits something.
constexpr double kTypicalIterations = 24;

/// An interval that contains every component of a value, except those that are NaN.
struct Range {
  double lowest = -kUnbounded;
  double highest = kUnbounded;

  [[nodiscard]] bool isWithin(double from, double to) const { return lowest >= from && highest <= to; }
};

class Ranges {
 public:
  /// The program must outlive this.
  explicit Ranges(const Program& program);

  [[nodiscard]] Range of(int expression) const { return expressions_[expression]; }

  /// Whether the index of an Index expression is always within the array, vector or matrix.
  [[nodiscard]] bool staysInBounds(const Expression& indexing) const;

  /// These tell whether a loop's body runs at least once, and how often it runs at most.
  [[nodiscard]] bool isEntered(int loop) const;
  [[nodiscard]] double maxIterations(int loop) const;

  /// A loop's counter is `first` in the first iteration, and then changes by `stride`, which may be negative.
  struct Steps {
    int variable = kNone;
    double first = 0;
    double stride = 1;
    int bound = kNone;  // The expression that the counter is compared with.
  };
  /// Returns nullopt unless the loop has an int or float counter, and both numbers are constants.
  [[nodiscard]] std::optional<Steps> stepsOf(int loop) const;

 private:
  /// Describes `for (int i = first; i < bound; i += stride)`, or the same counting down.
  struct Counter {
    int variable = kNone;
    int first = kNone;  // These three are expressions.
    int bound = kNone;
    int stride = kNone;  // It is kNone for ++ and --.
    bool countsUp = true;
    bool isInclusive = false;
    bool isOnlyCondition = true;  // The condition has no further terms.
    Span body;
  };

  [[nodiscard]] std::optional<Counter> findCounter(const Statement& loop) const;
  [[nodiscard]] bool readStep(Counter& counter, const Statement& loop) const;
  [[nodiscard]] Range rangeOfCounter(const Counter& counter) const;
  [[nodiscard]] Range rangeOfVariable(const Expression& use) const;
  [[nodiscard]] Range compute(const Expression& expression) const;
  [[nodiscard]] Range computeBuiltin(const Expression& call) const;
  void gatherArguments();

  const Program& program_;
  std::vector<std::vector<int>> writes_;
  std::map<int, Counter> counters_;  // The key is the loop.
  std::map<int, int> countedLoops_;  // Maps a counter variable to its loop.
  std::map<int, Range> parameters_;  // Maps a parameter to the range of all its arguments.
  std::vector<Range> expressions_;
};

/// An upper bound, possibly kUnbounded, on the iterations of all loops together in one call of `entry`. It
/// counts both sides of each branch, since neighbouring pixels run in lockstep and go through both.
[[nodiscard]] double maxTotalIterations(const Program& program, const Ranges& ranges, int entry);

}  // namespace mainimage::glsl
