// This data-flow analysis implements uninitialized.h. It walks each function once, callees first, and records
// a summary in terms of what the caller passes. One walk of a loop is enough, since further iterations can
// only initialize more variables.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "compat/glsl/analysis/ranges.h"
#include "compat/glsl/analysis/uninitialized.h"
#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

/// The analysis has one cell for each component of each variable.
struct Cell {
  int origin = kNone;  // The variable whose initial value this may still hold, or kNone once it is written.
  int component = 0;   // An index into the origin's cells.
  int firstRead = kNone;      // The expression that first read that value.
  bool isFromCaller = false;  // The origin is a parameter or a global, so its state depends on the caller.
  bool isCertain = true;      // The cell is uninitialized on every path.

  [[nodiscard]] bool isWritten() const { return origin == kNone; }
};

/// A value that is fully written has no cells.
using Cells = std::vector<Cell>;

/// The number of elements that are tracked. In a long array, one element represents them all.
[[nodiscard]] int trackedLength(const Type& type);

/// Returns 0 for a type that is too large to track.
[[nodiscard]] int cellCount(const Program& program, const Type& type);

/// Combines the cells of two paths that join.
[[nodiscard]] Cells mergeCells(const Cells& a, const Cells& b);

/// The cells of all variables. It is cheap to copy, because every branch copies it.
class CellState {
 public:
  /// The state of unreachable code.
  [[nodiscard]] static CellState unreached() { return CellState(false); }
  explicit CellState(bool isReached = true) : isReached_(isReached) {}

  [[nodiscard]] bool isReached() const { return isReached_; }
  [[nodiscard]] std::size_t size() const { return variables_.size(); }
  [[nodiscard]] const Cells& of(int variable) const;
  /// Whether no path from `earlier` to here has touched the variable.
  [[nodiscard]] bool shares(const CellState& earlier, int variable) const {
    return &of(variable) == &earlier.of(variable);
  }

  void set(int variable, Cells cells);
  /// Joins another path to this one.
  void merge(const CellState& other);

 private:
  std::map<int, std::shared_ptr<const Cells>> variables_;  // Fully written variables are left out.
  bool isReached_;
};

class DataFlow {
 public:
  DataFlow(const Program& program, Strictness strictness);

  [[nodiscard]] UninitializedUses run(int entry, bool isImagePass) &&;

 private:
  /// The states after a condition.
  struct Fork {
    CellState ifTrue = CellState::unreached();
    CellState ifFalse = CellState::unreached();
  };

  struct Summary {
    std::map<std::pair<int, int>, Cell> uses;  // The uses of the caller's values, by origin and component.
    Fork exits;                                // Only a function that returns a bool fills `ifFalse`.
    std::optional<Cells> result;
  };

  /// The part of a variable or a temporary that an expression such as `a.b[i].x` selects.
  struct Access {
    int variable = kNone;
    Cells temporary;
    std::vector<std::vector<int>> choices;  // The offsets of its cells, for each value of its indices.
    bool isExact = true;
  };

  /// The merged states at the `break` and `continue` statements of a loop or switch.
  struct Jumps {
    bool isSwitch = false;
    CellState broken = CellState::unreached();
    CellState continued = CellState::unreached();
  };

  // data_flow_statements.cpp
  void summarize(int function);
  void runEntry(int entry, bool isImagePass);
  void walk(int statement);
  void walkIf(const Statement& statement);
  void walkLoop(int statement);
  void walkSwitch(const Statement& statement);
  void walkJump(const Statement& statement);
  void walkReturn(const Statement& statement);
  void declare(int variable);
  void start(int variable, bool isFromCaller);

  // data_flow_expressions.cpp
  Cells evaluate(int expression);
  Fork test(int expression);
  Cells construct(const Expression& constructor);
  Cells evaluateTernary(const Expression& ternary);
  Fork call(const Expression& call, Cells& result);
  Fork apply(int function, const std::vector<Cells>& arguments, const std::vector<Access>& targets,
             Cells& result);
  Access access(int expression);
  void narrow(Access& access, const Expression& part);
  Cells read(const Access& access, int expression);
  void write(const Access& access, const Cells& value);
  void use(const Cells& cells);
  void join(Fork fork);

  const Program& program_;
  bool isSound_;
  Ranges ranges_;
  std::vector<int> globals_;  // These are the globals without an initializer.
  CellState globalsOnEntry_;
  std::vector<std::optional<Summary>> summaries_;
  std::map<int, UninitializedRead> reads_;
  std::vector<int> missingReturns_;
  std::size_t work_ = 0;

  // These describe the function that is being walked.
  Summary summary_;
  CellState state_;
  std::vector<Jumps> jumps_;
  int conditionDepth_ = 0;  // The number of conditions around the current code.
};

}  // namespace mainimage::glsl
