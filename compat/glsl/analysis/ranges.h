// Bounds on the values of expressions and on the turns of loops. They are never too narrow, but know
// nothing of a variable that changes, unless it counts the turns of a plain `for` loop.
#pragma once

#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();

/// Holds every component that is not NaN.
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

  /// For an Index expression: whether its index can never leave the array, the vector or the matrix.
  [[nodiscard]] bool staysInBounds(const Expression& indexing) const;

  /// For a Loop statement: whether its body runs at least once, and how often at most.
  [[nodiscard]] bool isEntered(int loop) const;
  [[nodiscard]] double maxIterations(int loop) const;

 private:
  /// for (int i = first; i < bound; i += stride), or the same downwards.
  struct Counter {
    int variable = kNone;
    int first = kNone;  // These three are expressions.
    int bound = kNone;
    int stride = kNone;  // kNone for ++ and --.
    bool rises = true;
    bool reachesBound = false;
    bool decidesAlone = true;  // The condition has no further terms.
    Span body;
  };

  [[nodiscard]] std::optional<Counter> findCounter(const Statement& loop) const;
  [[nodiscard]] bool readStep(Counter& counter, const Statement& loop) const;
  [[nodiscard]] Range rangeOfCounter(const Counter& counter) const;
  [[nodiscard]] Range rangeOfVariable(const Expression& use) const;
  [[nodiscard]] Range workOut(const Expression& expression) const;
  [[nodiscard]] Range workOutBuiltin(const Expression& call) const;
  void gatherArguments();

  const Program& program_;
  std::vector<std::vector<int>> writes_;
  std::map<int, Counter> counters_;  // By loop.
  std::map<int, int> countedLoops_;  // By variable.
  std::map<int, Range> parameters_;  // By variable: all that calls pass.
  std::vector<Range> expressions_;
};

/// A bound on the turns that all loops together take in one call of `entry`; it may be kUnbounded. It
/// counts both sides of each branch, as neighbouring pixels that run in step go through both.
[[nodiscard]] double maxTotalIterations(const Program& program, const Ranges& ranges, int entry);

}  // namespace mainimage::glsl
