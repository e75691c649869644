// A port may move code into a new function, where the trees no longer align. A typo
// there still shows as a word that has the neighbours of another word of the original, or as a number that
// only the port has.
#pragma once

#include <vector>

#include "runtime/compare/align/match_trees.h"

namespace mainimage::compare::align {

/// Returns a few guesses, the likeliest first. Each is a hunk of one word that `match` has left unmatched.
[[nodiscard]] std::vector<Hunk> guessStrayWords(const SyntaxTree& original, const SyntaxTree& port,
                                                const TreeMatch& match);

}  // namespace mainimage::compare::align
