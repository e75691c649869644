#include "runtime/compare/align/sequence.h"

#include <algorithm>
#include <cstddef>

namespace mainimage::compare::align {
namespace {

constexpr std::size_t kMaxScoredPairs = 1'000'000;

/// Longer sequences are paired by position, since scoring all pairs takes quadratic time.
IndexPairs bestPairs(int rows, int columns, const OfPair<double>& score) {
  IndexPairs pairs;
  if (static_cast<std::size_t>(rows) * columns > kMaxScoredPairs) {
    for (int i = 0; i < std::min(rows, columns); ++i) {
      if (score(i, i) > 0) pairs.emplace_back(i, i);
    }
    return pairs;
  }
  // best[i][j] is the highest total for the items from i and from j on.
  std::vector best(rows + 1, std::vector<double>(columns + 1));
  for (int i = rows - 1; i >= 0; --i) {
    for (int j = columns - 1; j >= 0; --j)
      best[i][j] = std::max({best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + score(i, j)});
  }
  for (int i = 0, j = 0; i < rows && j < columns;) {
    if (best[i][j] == best[i + 1][j]) {
      ++i;
    } else if (best[i][j] == best[i][j + 1]) {
      ++j;
    } else {
      pairs.emplace_back(i++, j++);
    }
  }
  return pairs;
}

}  // namespace

IndexPairs alignSequences(int leftCount, int rightCount, const OfPair<bool>& areEqual,
                          const OfPair<double>& score) {
  const int shorter = std::min(leftCount, rightCount);
  IndexPairs pairs;
  int head = 0;
  for (; head < shorter && areEqual(head, head); ++head) pairs.emplace_back(head, head);
  int tail = 0;
  while (head + tail < shorter && areEqual(leftCount - 1 - tail, rightCount - 1 - tail)) ++tail;
  for (const auto& [left, right] : bestPairs(leftCount - head - tail, rightCount - head - tail,
                                             [&](int i, int j) { return score(head + i, head + j); }))
    pairs.emplace_back(head + left, head + right);
  for (; tail > 0; --tail) pairs.emplace_back(leftCount - tail, rightCount - tail);
  return pairs;
}

}  // namespace mainimage::compare::align
