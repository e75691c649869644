// Finds out what the port calls each of the original's names.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "compat/model/uniforms.h"
#include "runtime/compare/align/syntax_tree.h"

namespace mainimage::compare::align {

/// One stage of a shader, and the meanings of its uniforms.
struct AlignedSide {
  const SyntaxTree& tree;
  const UniformTable& uniforms;
};

/// For each symbol of the original, the port's symbol or kNone.
using NameMap = std::vector<int>;

/// Counts the places where two names correspond. A name that the port uses wrongly in one place is outvoted
/// by its declaration and its other uses.
class NameVotes {
 public:
  NameVotes(AlignedSide original, AlignedSide port) : original_(original), port_(port) {}

  void add(const Word& original, const Word& port);
  [[nodiscard]] NameMap result();

 private:
  [[nodiscard]] bool mayCorrespond(const Word& original, const Word& port) const;
  void addMembersOf(int originalStruct, int portStruct);
  [[nodiscard]] NameMap winners() const;
  [[nodiscard]] int counterpartWithoutVotes(int symbol) const;

  AlignedSide original_;
  AlignedSide port_;
  std::map<std::pair<int, int>, int> votes_;
};

}  // namespace mainimage::compare::align
