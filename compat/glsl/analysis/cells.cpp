#include <algorithm>

#include "compat/glsl/analysis/data_flow.h"

namespace mainimage::glsl {
namespace {

constexpr int kMaxTrackedArrayLength = 64;
constexpr int kMaxTrackedStructCells = 1024;

Cell mergeCell(Cell a, Cell b) {
  // A cell has only one origin, so it keeps the one that is known to be uninitialized.
  if (a.isWritten() || (a.isFromCaller && !b.isWritten() && !b.isFromCaller)) std::swap(a, b);
  a.isCertain = a.isCertain && b.isCertain && a.origin == b.origin;
  return a;
}

}  // namespace

int trackedLength(const Type& type) {
  return type.length() > kMaxTrackedArrayLength ? 1 : std::max(type.length(), 0);
}

int cellCount(const Program& program, const Type& type) {
  if (type.isArray()) return trackedLength(type) * cellCount(program, type.element());
  const auto count = static_cast<int>(program.componentCount(type));
  if (type.base != BaseType::Struct) return count;
  if (count == 0 || count > kMaxTrackedStructCells) return 0;
  int sum = 0;
  for (const Field& field : program.structs[type.structure].fields) sum += cellCount(program, field.type);
  return sum;
}

Cells mergeCells(const Cells& a, const Cells& b) {
  Cells merged(std::max(a.size(), b.size()));
  for (std::size_t i = 0; i < merged.size(); ++i)
    merged[i] = mergeCell(i < a.size() ? a[i] : Cell(), i < b.size() ? b[i] : Cell());
  return merged;
}

const Cells& CellState::of(int variable) const {
  static const Cells written;
  const auto found = variables_.find(variable);
  return found == variables_.end() ? written : *found->second;
}

void CellState::set(int variable, Cells cells) {
  if (!isReached_ || std::ranges::all_of(cells, &Cell::isWritten)) {
    variables_.erase(variable);
  } else {
    variables_[variable] = std::make_shared<const Cells>(std::move(cells));
  }
}

void CellState::merge(const CellState& other) {
  if (!other.isReached_) return;
  if (!isReached_) {
    *this = other;
    return;
  }
  for (const auto& entry : other.variables_) variables_.try_emplace(entry.first, nullptr);
  for (auto& [variable, cells] : variables_) {
    const Cells& theirs = other.of(variable);
    if (cells.get() != &theirs)
      cells = std::make_shared<const Cells>(mergeCells(cells ? *cells : Cells(), theirs));
  }
}

}  // namespace mainimage::glsl
