#include "runtime/compare/align/name_map.h"

#include <algorithm>
#include <functional>
#include <optional>

namespace mainimage::compare::align {
namespace {

constexpr int kVotesOfUse = 2;
constexpr int kVotesOfDeclaration = 6;
constexpr int kVotesOfSameSpelling = 3;

bool isUniform(const glsl::Variable* variable) {
  return variable != nullptr && variable->storage == glsl::Storage::Uniform;
}

int findMember(const SyntaxTree& tree, const std::string& name) {
  const auto found = std::ranges::find_if(
      tree.symbols, [&](const Symbol& each) { return each.role == glsl::Role::Member && each.name == name; });
  return found == tree.symbols.end() ? kNone : static_cast<int>(found - tree.symbols.begin());
}

/// Returns the built-in input that a symbol holds, or nothing if it may hold anything.
std::optional<std::pair<UniformSemantic, int>> inputOf(AlignedSide side, int symbol) {
  const auto found = side.uniforms.find(side.tree.symbols[symbol].name);
  if (!isUniform(side.tree.variableOf(symbol)) || found == side.uniforms.end()) return std::nullopt;
  switch (found->second.semantic) {
    case UniformSemantic::Constant:
    case UniformSemantic::Formula:
    case UniformSemantic::PerFrame: return std::nullopt;
    case UniformSemantic::Pointer: return std::pair(UniformSemantic::ShadertoyMouse, 0);
    // A port may bind its own samplers in any order, but Shadertoy's names say which channel they mean.
    default:
      if (found->second.semantic == UniformSemantic::ChannelSampler && !found->first.starts_with("iChannel"))
        return std::nullopt;
      return std::pair(found->second.semantic, found->second.channel);
  }
}

}  // namespace

void NameVotes::add(const Word& original, const Word& port) {
  if (original.symbol == kNone || port.symbol == kNone || !mayCorrespond(original, port)) return;
  const bool isSpeltAlike =
      original_.tree.symbols[original.symbol].name == port_.tree.symbols[port.symbol].name;
  votes_.try_emplace({original.symbol, port.symbol}, isSpeltAlike ? kVotesOfSameSpelling : 0).first->second +=
      original.declares && port.declares ? kVotesOfDeclaration : kVotesOfUse;
}

bool NameVotes::mayCorrespond(const Word& original, const Word& port) const {
  if (original_.tree.symbols[original.symbol].role != port_.tree.symbols[port.symbol].role) return false;
  const glsl::Variable* a = original_.tree.variableOf(original.symbol);
  const glsl::Variable* b = port_.tree.variableOf(port.symbol);
  if (a == nullptr || (original.declares && port.declares)) return true;
  if (isUniform(a) && isUniform(b)) {
    const auto input = inputOf(original_, original.symbol);
    const auto other = inputOf(port_, port.symbol);
    return !input || !other || input == other;
  }
  // The port may hold a uniform in a variable, or the reverse. The value of that variable is then unknown.
  if (isUniform(a) || isUniform(b)) return false;
  return a->type.base == b->type.base && a->type.rows == b->type.rows && a->type.columns == b->type.columns;
}

/// The port's own declarations come after the prelude's, and are preferred.
int NameVotes::counterpartWithoutVotes(int symbol) const {
  const Symbol& wanted = original_.tree.symbols[symbol];
  const glsl::Variable* variable = original_.tree.variableOf(symbol);
  if (variable != nullptr && !variable->isFromPrelude && !isUniform(variable)) return kNone;
  const auto input = inputOf(original_, symbol);
  int sameInput = kNone;
  for (int other = static_cast<int>(port_.tree.symbols.size()) - 1; other >= 0; --other) {
    const glsl::Variable* candidate = port_.tree.variableOf(other);
    const bool isProvided = candidate != nullptr && candidate->isFromPrelude;
    if (wanted.name == "gl_FragColor" && candidate != nullptr && candidate->storage == glsl::Storage::Output)
      return other;
    if (candidate != nullptr && !isProvided && !isUniform(candidate)) continue;
    if (port_.tree.symbols[other].name == wanted.name && port_.tree.symbols[other].role == wanted.role)
      return isProvided && sameInput != kNone ? sameInput : other;
    if (input && !isProvided && inputOf(port_, other) == input) sameInput = other;
  }
  return sameInput;
}

/// The members of two corresponding structs correspond in order, unless they have only been reordered.
void NameVotes::addMembersOf(int originalStruct, int portStruct) {
  const auto membersOf = [](const SyntaxTree& tree, int symbol) {
    std::vector<int> members;
    const auto definition =
        std::ranges::find(tree.program.structs, tree.symbols[symbol].name, &glsl::Struct::name);
    if (definition == tree.program.structs.end()) return members;
    for (const glsl::Field& field : definition->fields) members.push_back(findMember(tree, field.name));
    return members;
  };
  const std::vector<int> original = membersOf(original_.tree, originalStruct);
  const std::vector<int> port = membersOf(port_.tree, portStruct);
  for (std::size_t i = 0; original.size() == port.size() && i < port.size(); ++i) {
    if (original[i] == kNone) continue;
    const int sameName = findMember(port_.tree, original_.tree.symbols[original[i]].name);
    add({.symbol = original[i], .declares = true},
        {.symbol = sameName == kNone ? port[i] : sameName, .declares = true});
  }
}

NameMap NameVotes::winners() const {
  std::vector<std::pair<std::pair<int, int>, int>> ranked(votes_.begin(), votes_.end());
  std::ranges::stable_sort(ranked, std::greater<>(), [](const auto& entry) { return entry.second; });
  NameMap names(original_.tree.symbols.size(), kNone);
  std::vector<bool> isTaken(port_.tree.symbols.size());
  for (const auto& entry : ranked) {
    const auto [original, port] = entry.first;
    if (names[original] != kNone || isTaken[port]) continue;
    names[original] = port;
    isTaken[port] = true;
  }
  return names;
}

NameMap NameVotes::result() {
  NameMap names = winners();
  for (int symbol = 0; symbol < std::ssize(names); ++symbol) {
    if (original_.tree.symbols[symbol].role == glsl::Role::Struct && names[symbol] != kNone)
      addMembersOf(symbol, names[symbol]);
  }
  names = winners();
  for (int symbol = 0; symbol < std::ssize(names); ++symbol) {
    if (names[symbol] == kNone) names[symbol] = counterpartWithoutVotes(symbol);
  }
  return names;
}

}  // namespace mainimage::compare::align
