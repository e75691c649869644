// The state of the search for uninitialized values at one point in a function. It has one cell for each
// component of each variable.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

struct Cell {
  int origin = kNone;  // The variable whose initial value this may still hold, or kNone once it is written.
  int component = 0;   // An index into the origin's cells.
  int firstRead = kNone;      // The expression that first read that value.
  bool isFromCaller = false;  // The origin is a parameter or a global, so only the caller knows more.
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
  [[nodiscard]] static CellState unreached();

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
  bool isReached_ = true;
};

}  // namespace mainimage::glsl
