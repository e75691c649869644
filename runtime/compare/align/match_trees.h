// Aligns two programs from the top down, in two rounds. The first treats all names as equal, and learns from
// their positions which ones correspond. The second uses that, and lists the differences.
#pragma once

#include <map>
#include <vector>

#include "runtime/compare/align/name_map.h"

namespace mainimage::compare::align {

/// Words of the port that stand where the original has others. One of the ranges may be empty.
struct Hunk {
  Range original;
  Range port;
  int statement = 0;  // Hunks with the same number may only compile together.
  bool isWholeStatement = false;
  bool isReachable = true;
};

struct TreeMatch {
  NameMap names;
  std::vector<Hunk> hunks;
  /// The declarations that only the original has, by their symbol. They change nothing until a hunk uses
  /// them. One that only the port has is never listed.
  std::multimap<int, Hunk> declarations;
  /// For each word, whether the other side has the same word there.
  std::vector<bool> isMatchedInOriginal;
  std::vector<bool> isMatchedInPort;
};

[[nodiscard]] TreeMatch matchTrees(AlignedSide original, AlignedSide port);

}  // namespace mainimage::compare::align
