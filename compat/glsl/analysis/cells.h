// What the search for unwritten values knows at one point of a function: a cell for each component of each
// variable.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

struct Cell {
  int origin = kNone;     // The variable whose starting value this may still hold; kNone once it is written.
  int component = 0;      // Into the origin's cells.
  int firstRead = kNone;  // The expression that first took it from there.
  bool isFromCaller = false;  // The origin is a parameter or a global, so only the caller knows more.
  bool isCertain = true;      // On every path.

  [[nodiscard]] bool isWritten() const { return origin == kNone; }
};

/// Empty for a value that is wholly written.
using Cells = std::vector<Cell>;

/// One element stands for all those of a long array.
[[nodiscard]] int trackedLength(const Type& type);

/// 0 for a type that is too large to be tracked.
[[nodiscard]] int cellCount(const Program& program, const Type& type);

/// What either of two paths may have left.
[[nodiscard]] Cells mergeCells(const Cells& a, const Cells& b);

/// Cheap to copy, as paths fork.
class CellState {
 public:
  /// The state of code that no path leads to.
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
  std::map<int, std::shared_ptr<const Cells>> variables_;  // Without those that are wholly written.
  bool isReached_ = true;
};

}  // namespace mainimage::glsl
