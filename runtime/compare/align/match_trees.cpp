#include "runtime/compare/align/match_trees.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <unordered_map>

#include "compat/glsl/analysis/syntax.h"
#include "runtime/compare/align/sequence.h"

namespace mainimage::compare::align {
namespace {

constexpr double kMinStatementSimilarity = 0.3;
constexpr double kMinRenamedSimilarity = 0.5;
constexpr double kScoreOfUnlikeParts = 0.2;
constexpr double kWeightOfImpliedCode = 0.5;  // The author's code is paired first.
constexpr int kMaxFollowedDepth = 8;

using Key = std::size_t;

/// The words of one side as numbers, which are equal where the words count as equal.
class Keys {
 public:
  Keys(const SyntaxTree& tree, const std::function<int(int symbol)>& identify) {
    keys_.reserve(tree.words.size());
    for (const Word& word : tree.words) {
      keys_.push_back(word.symbol == kNone ? std::hash<std::string>()(word.canonical)
                                           : static_cast<Key>(identify(word.symbol)));
    }
  }

  [[nodiscard]] Key operator[](int word) const { return keys_[word]; }
  [[nodiscard]] std::span<const Key> of(Range range) const {
    return std::span(keys_).subspan(range.begin, range.size());
  }

  /// Returns the node's words and its pairs of adjacent words, sorted.
  const std::vector<Key>& featuresOf(const Node& node) {
    const auto [entry, isNew] = features_.try_emplace(&node);
    if (!isNew) return entry->second;
    for (int word = node.words.begin; word < node.words.end; ++word) {
      entry->second.push_back(keys_[word]);
      if (word > node.words.begin) entry->second.push_back(0x9E3779B9 * (keys_[word - 1] + 1) + keys_[word]);
    }
    std::ranges::sort(entry->second);
    return entry->second;
  }

 private:
  std::vector<Key> keys_;
  std::unordered_map<const Node*, std::vector<Key>> features_;
};

/// One close pair must count for more than two vague ones.
double scoreOf(double similarity) {
  return similarity * similarity * similarity;
}

bool isStatement(const Node& node) {
  return node.kind == NodeKind::Statement || node.kind == NodeKind::Block;
}

/// The initializers of the variables that only one side has and that never change, by symbol.
using Temporaries = std::map<int, const Node*>;

Temporaries temporariesOf(const SyntaxTree& tree, const std::function<bool(int symbol)>& isShared) {
  const std::vector<std::vector<int>> writes = glsl::findWrites(tree.program);
  Temporaries temporaries;
  std::vector<const Node*> pending;
  for (const Node& global : tree.globals) pending.push_back(&global);
  while (!pending.empty()) {
    const Node& node = *pending.back();
    pending.pop_back();
    if (node.kind == NodeKind::Declarator && node.children.back().kind == NodeKind::Expression &&
        writes[node.symbol].empty() && !isShared(node.symbol))
      temporaries[node.symbol] = &node.children.back();
    for (const Node& child : node.children) {
      if (child.kind != NodeKind::Expression) pending.push_back(&child);
    }
  }
  return temporaries;
}

/// Returns the initializer if these words are just the name of a temporary, or null.
const Node* initializerOf(const Temporaries& temporaries, const SyntaxTree& tree, Range words) {
  const auto found = temporaries.find(words.size() == 1 ? tree.words[words.begin].symbol : kNone);
  return found == temporaries.end() ? nullptr : found->second;
}

/// In each function below, `a` belongs to the original and `b` to the port.
class Round {
 public:
  /// Without `names`, all symbols are equal.
  Round(AlignedSide original, AlignedSide port, const NameMap* names)
      : a_(original.tree),
        b_(port.tree),
        names_(names),
        keysOfA_(a_,
                 [=](int symbol) {
                   return names == nullptr ? 0 : (*names)[symbol] == kNone ? -1 - symbol : (*names)[symbol];
                 }),
        keysOfB_(b_, [=](int symbol) { return names == nullptr ? 0 : symbol; }),
        votes_(original, port) {
    match_.isMatchedInOriginal.resize(a_.words.size());
    match_.isMatchedInPort.resize(b_.words.size());
    if (names != nullptr) {
      const std::set<int> shared(names->begin(), names->end());
      temporariesOfA_ = temporariesOf(a_, [&](int symbol) { return (*names)[symbol] != kNone; });
      temporariesOfB_ = temporariesOf(b_, [&](int symbol) { return shared.contains(symbol); });
    }
    matchGlobals();
    matchMovedDeclarators();
  }

  [[nodiscard]] NameMap names() && { return votes_.result(); }
  [[nodiscard]] TreeMatch match() && { return std::move(match_); }

 private:
  [[nodiscard]] bool areEqual(const Node& a, const Node& b) const {
    return a.kind == b.kind && std::ranges::equal(keysOfA_.of(a.words), keysOfB_.of(b.words));
  }

  [[nodiscard]] bool declareTheSame(const Node& a, const Node& b) const {
    return names_ != nullptr ? (*names_)[a.symbol] == b.symbol
                             : a_.symbols[a.symbol].name == b_.symbols[b.symbol].name;
  }

  [[nodiscard]] bool isImplied(const Node& a) const { return a_.isImplied(a.words.begin); }

  /// Returns the fraction of features that both nodes have.
  double similarity(const Node& a, const Node& b) {
    const std::vector<Key>& left = keysOfA_.featuresOf(a);
    const std::vector<Key>& right = keysOfB_.featuresOf(b);
    int shared = 0;
    for (std::size_t i = 0, j = 0; i < left.size() && j < right.size();) {
      const Key least = std::min(left[i], right[j]);
      shared += left[i] == right[j] ? 1 : 0;
      i += left[i] == least ? 1 : 0;
      j += right[j] == least ? 1 : 0;
    }
    return 2.0 * shared / static_cast<double>(left.size() + right.size());
  }

  /// Scores two statements of a block, or two globals.
  double scoreInList(const Node& a, const Node& b) {
    if (isStatement(a) && isStatement(b)) {
      const double alike = similarity(a, b);
      return alike < kMinStatementSimilarity ? 0
                                             : scoreOf(isImplied(a) ? kWeightOfImpliedCode * alike : alike);
    }
    if (a.kind != b.kind) return 0;
    if (declareTheSame(a, b)) return 1 + similarity(a, b);
    if (a.kind == NodeKind::Declarator &&
        (names_ != nullptr || a_.variableOf(a.symbol)->type.rows != b_.variableOf(b.symbol)->type.rows))
      return 0;
    const double alike = similarity(a, b);
    return alike < kMinRenamedSimilarity ? 0 : scoreOf(alike);
  }

  /// Scores two parts of a statement.
  double scoreOfParts(const Node& a, const Node& b) {
    if (a.kind != b.kind && !(isStatement(a) && isStatement(b))) return 0;
    return kScoreOfUnlikeParts + similarity(a, b);
  }

  IndexPairs pairChildren(const Node& a, const Node& b, double (Round::*score)(const Node&, const Node&)) {
    const auto areSurelyPaired = [&](int i, int j) {
      const Node& child = a.children[i];
      return areEqual(child, b.children[j]) &&
             (child.symbol == kNone || declareTheSame(child, b.children[j]));
    };
    return alignSequences(static_cast<int>(a.children.size()), static_cast<int>(b.children.size()),
                          areSurelyPaired,
                          [&](int i, int j) { return (this->*score)(a.children[i], b.children[j]); });
  }

  void matchWords(int a, int b) {
    match_.isMatchedInOriginal[a] = match_.isMatchedInPort[b] = true;
    votes_.add(a_.words[a], b_.words[b]);
  }

  /// Returns the ranges without the equal words at both ends.
  [[nodiscard]] std::pair<Range, Range> trimmed(Range a, Range b) const {
    while (a.size() > 0 && b.size() > 0 && keysOfA_[a.begin] == keysOfB_[b.begin]) ++a.begin, ++b.begin;
    while (a.size() > 0 && b.size() > 0 && keysOfA_[a.end - 1] == keysOfB_[b.end - 1]) --a.end, --b.end;
    return {a, b};
  }

  void replace(Range a, Range b, int statement, bool isWholeStatement = false) {
    const auto [ofA, ofB] = trimmed(a, b);
    for (int i = 0; i < ofA.begin - a.begin; ++i) matchWords(a.begin + i, b.begin + i);
    for (int i = 0; i < a.end - ofA.end; ++i) matchWords(ofA.end + i, ofB.end + i);
    if (ofA.size() + ofB.size() > 0)
      match_.hunks.push_back({ofA, ofB, statement, isWholeStatement, isReachable_});
  }

  void matchNodes(const Node& a, const Node& b, int statement) {
    if (a.kind == NodeKind::Word || areEqual(a, b)) {
      replace(a.words, b.words, statement);
    } else if (a.kind == NodeKind::Expression) {
      matchExpressions(a, b, statement);
    } else if (a.kind == NodeKind::Block && b.kind == NodeKind::Block) {
      matchBlocks(a, b);
    } else if (a.kind == b.kind) {
      matchParts(a, b);
    } else if (const Node& block = a.kind == NodeKind::Block ? a : b;
               block.children.size() == 1 && isStatement(block.children[0])) {
      // Only one side has braces around this statement.
      matchNodes(&block == &a ? a.children[0] : a, &block == &b ? b.children[0] : b, statement);
    } else {
      replace(a.words, b.words, ++statements_);
    }
  }

  /// A port may name an expression, or write out one that the original names. The initializer is then
  /// compared.
  bool matchThroughTemporary(const Node& a, const Node& b, int statement) {
    const Node* ofA = initializerOf(temporariesOfA_, a_, a.words);
    const Node* ofB = initializerOf(temporariesOfB_, b_, b.words);
    if (followedDepth_ == kMaxFollowedDepth || (ofA == nullptr && ofB == nullptr)) return false;
    if (ofB != nullptr) {
      // The port's initializer can stand for only one expression of the original.
      const auto [first, isNew] = followed_.try_emplace(ofB, a.words);
      if (!isNew) return std::ranges::equal(keysOfA_.of(first->second), keysOfA_.of(a.words));
    }
    const bool isInParentheses = b.children.size() == 3 && b_.tokenOf(b.words.begin).is("(") &&
                                 b.children.front().kind == NodeKind::Word;
    ++followedDepth_;
    matchNodes(ofA != nullptr ? *ofA : a,
               ofB != nullptr    ? *ofB
               : isInParentheses ? b.children[1]
                                 : b,
               ofB != nullptr ? ++statements_ : statement);
    --followedDepth_;
    return true;
  }

  void matchExpressions(const Node& a, const Node& b, int statement) {
    if (matchThroughTemporary(a, b, statement)) return;
    // One changed operator can regroup a whole expression, so a small difference is taken as it is written.
    const auto [ofA, ofB] = trimmed(a.words, b.words);
    const bool isSmall = (std::min(ofA.size(), ofB.size()) == 0 || std::max(ofA.size(), ofB.size()) == 1) &&
                         initializerOf(temporariesOfA_, a_, ofA) == nullptr &&
                         initializerOf(temporariesOfB_, b_, ofB) == nullptr;
    if (isSmall || !std::ranges::equal(a.children, b.children, {}, &Node::kind, &Node::kind))
      return replace(a.words, b.words, statement);
    for (std::size_t i = 0; i < a.children.size(); ++i) matchNodes(a.children[i], b.children[i], statement);
  }

  void matchParts(const Node& a, const Node& b) {
    const int statement = ++statements_;
    int nextOfA = a.words.begin;
    int nextOfB = b.words.begin;
    for (const auto& [i, j] : pairChildren(a, b, &Round::scoreOfParts)) {
      replace({nextOfA, a.children[i].words.begin}, {nextOfB, b.children[j].words.begin}, statement);
      matchNodes(a.children[i], b.children[j], statement);
      nextOfA = a.children[i].words.end;
      nextOfB = b.children[j].words.end;
    }
    replace({nextOfA, a.words.end}, {nextOfB, b.words.end}, statement);
  }

  void matchBlocks(const Node& a, const Node& b) {
    IndexPairs pairs = pairChildren(a, b, &Round::scoreInList);
    pairs.emplace_back(a.children.size(), b.children.size());
    int nextOfA = 0;
    int nextOfB = 0;
    for (const auto& [i, j] : pairs) {
      const bool isEnd = j == std::ssize(b.children);
      matchGap(std::span(a.children).subspan(nextOfA, i - nextOfA),
               std::span(b.children).subspan(nextOfB, j - nextOfB),
               isEnd ? a.words.end - 1 : a.children[i].start, isEnd ? b.words.end - 1 : b.children[j].start);
      if (!isEnd) matchInList(a.children[i], b.children[j]);
      nextOfA = i + 1;
      nextOfB = j + 1;
    }
  }

  void matchInList(const Node& a, const Node& b) {
    if (a.kind == NodeKind::Declarator) {
      if (isImplied(a) && a.words.size() == 1) return;  // The implied colour has no value to compare.
      // A list leaves out the type of a declaration, so it is compared along with the first declarator.
      if (a.words.begin == a.start + 1 && b.words.begin == b.start + 1)
        replace({a.start, a.start + 1}, {b.start, b.start + 1}, ++statements_);
    }
    matchNodes(a, b, statements_);
  }

  /// Handles the children between two pairs. `endOfA` and `endOfB` are the words that follow them.
  void matchGap(std::span<const Node> ofA, std::span<const Node> ofB, int endOfA, int endOfB) {
    const int statement = ++statements_;
    std::vector<const Node*> extra;
    for (const Node& b : ofB) {
      if (b.kind == NodeKind::Declarator) unpairedOfB_[b.symbol] = &b;
      if (b.kind != NodeKind::Declarator) extra.push_back(&b);
    }
    auto next = extra.begin();
    for (const Node& a : ofA) {
      const int place = next == extra.end() ? endOfB : (*next)->start;
      if (a.kind == NodeKind::Declarator) {
        unpairedOfA_.emplace_back(&a, place);
      } else if (!isImplied(a) || a_.isImplied(a.words.begin - 1)) {
        // Implied code that follows the author's is optional, since the port may output its colour directly.
        replace(a.words, next == extra.end() ? Range{place, place} : (*next++)->words, statement, true);
      }
    }
    for (; next != extra.end(); ++next) replace({endOfA, endOfA}, (*next)->words, statement, true);
  }

  /// Globals may come in any order, so the best pairs are taken first.
  void matchGlobals() {
    std::map<const Node*, const Node*> partners;
    std::set<const Node*> taken;
    const auto pairUp = [&](const std::function<double(const Node&, const Node&)>& score) {
      std::vector<std::tuple<double, const Node*, const Node*>> ranked;
      for (const Node& a : a_.globals) {
        for (const Node& b : b_.globals) {
          if (partners.contains(&a)) break;
          if (const double value = taken.contains(&b) ? 0 : score(a, b); value > 0)
            ranked.emplace_back(-value, &a, &b);
        }
      }
      std::ranges::sort(ranked);
      for (const auto& [value, a, b] : ranked) {
        if (!partners.contains(a) && taken.insert(b).second) partners[a] = b;
      }
    };
    pairUp([&](const Node& a, const Node& b) { return declareTheSame(a, b) && areEqual(a, b) ? 1 : 0; });
    pairUp([&](const Node& a, const Node& b) {
      const bool areEntries = a.function == a_.entry && b.function == b_.entry && !isImplied(a);
      return std::max(areEntries ? kScoreOfUnlikeParts : 0, scoreInList(a, b));
    });

    const std::set<int> reachable = b_.program.reachableFrom({b_.entry});
    const std::set<int> reachableInOriginal = a_.program.reachableFrom({a_.entry});
    // A missing declaration goes before every part of the port that corresponds to a later one.
    int place = b_.globals.empty() ? 0 : b_.globals.back().start;
    for (std::size_t left = a_.globals.size(); left > 0; --left) {
      const Node& a = a_.globals[left - 1];
      const auto partner = partners.find(&a);
      if (partner == partners.end()) {
        unpairedOfA_.emplace_back(&a, place);
        continue;
      }
      const Node& b = *partner->second;
      place = std::min(place, b.start);
      isReachable_ = reachable.contains(b.function) || reachableInOriginal.contains(a.function);
      // The host decides the signature of the port's entry point.
      if (b.function == b_.entry && a.children.size() != b.children.size()) {
        matchNodes(a.children.back(), b.children.back(), statements_);
      } else {
        matchInList(a, b);
      }
    }
    isReachable_ = true;
    for (const Node& b : b_.globals) {
      if (!taken.contains(&b) && b.kind == NodeKind::Declarator) unpairedOfB_[b.symbol] = &b;
    }
  }

  void matchMovedDeclarators() {
    if (names_ == nullptr) return;
    for (const auto& [a, place] : unpairedOfA_) {
      const int symbol = (*names_)[a->symbol];
      if (const auto b = unpairedOfB_.find(symbol); b != unpairedOfB_.end()) matchInList(*a, *b->second);
      if (symbol == kNone) match_.declarations.emplace(a->symbol, Hunk{a->words, {place, place}, 0, true});
    }
  }

  const SyntaxTree& a_;
  const SyntaxTree& b_;
  const NameMap* names_;
  Keys keysOfA_;
  Keys keysOfB_;
  NameVotes votes_;
  TreeMatch match_;
  Temporaries temporariesOfA_;
  Temporaries temporariesOfB_;
  std::map<const Node*, Range>
      followed_;  // From an initializer of the port to the words that it was compared with.
  int followedDepth_ = 0;
  int statements_ = 0;
  bool isReachable_ = true;
  std::vector<std::pair<const Node*, int>> unpairedOfA_;  // Each has the port's word that it would go before.
  std::map<int, const Node*> unpairedOfB_;                // The key is the declared symbol.
};

}  // namespace

TreeMatch matchTrees(AlignedSide original, AlignedSide port) {
  NameMap names = Round(original, port, nullptr).names();
  TreeMatch match = Round(original, port, &names).match();
  match.names = std::move(names);
  return match;
}

}  // namespace mainimage::compare::align
