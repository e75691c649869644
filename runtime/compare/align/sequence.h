#pragma once

#include <functional>
#include <utility>
#include <vector>

namespace mainimage::compare::align {

using IndexPairs = std::vector<std::pair<int, int>>;
template <typename Result>
using OfPair = std::function<Result(int left, int right)>;

/// Pairs the items of two sequences in order, for the highest total score. Items that score 0 are never
/// paired. Equal items at both ends are paired first, so sequences that are nearly equal take linear time.
[[nodiscard]] IndexPairs alignSequences(int leftCount, int rightCount, const OfPair<bool>& areEqual,
                                        const OfPair<double>& score);

}  // namespace mainimage::compare::align
