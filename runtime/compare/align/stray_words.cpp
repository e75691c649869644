#include "runtime/compare/align/stray_words.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>

namespace mainimage::compare::align {
namespace {

constexpr std::size_t kMaxGuesses = 4;
constexpr std::size_t kMaxStrayWords = 1000;
constexpr int kMaxNeighbors = 8;  // This many are compared on each side.
constexpr int kMinEvidence = 7;
constexpr int kEvidenceOfSurplus = kMinEvidence;

/// Returns the unmatched words of the author's functions and variables, apart from names and brackets.
std::vector<int> strayWordsOf(const SyntaxTree& tree, const std::vector<bool>& isMatched) {
  std::vector<int> words;
  for (const Node& global : tree.globals) {
    for (int word = global.words.begin; word < global.words.end && words.size() < kMaxStrayWords; ++word) {
      const bool isBracket = tree.tokenOf(word).text.find_first_of("(){}[],;") != std::string::npos;
      if (!isMatched[word] && tree.words[word].symbol == kNone && !isBracket && !tree.isImplied(word))
        words.push_back(word);
    }
  }
  return words;
}

/// Counts the equal words next to `a` and `b` in one direction. All names are equal here.
int countEqualNeighbors(const SyntaxTree& original, int a, const SyntaxTree& port, int b, int direction) {
  int count = 0;
  for (; count < kMaxNeighbors; ++count) {
    a += direction;
    b += direction;
    if (std::min(a, b) < 0 || a >= std::ssize(original.words) || b >= std::ssize(port.words) ||
        original.words[a].canonical != port.words[b].canonical)
      break;
  }
  return count;
}

}  // namespace

std::vector<Hunk> guessStrayWords(const SyntaxTree& original, const SyntaxTree& port,
                                  const TreeMatch& match) {
  const std::vector<int> ofOriginal = strayWordsOf(original, match.isMatchedInOriginal);
  std::vector<int> ofPort = strayWordsOf(port, match.isMatchedInPort);
  std::map<std::string, int> surplus;  // How many more of a word the port has.
  for (const int word : ofPort) ++surplus[port.words[word].canonical];
  for (const int word : ofOriginal) --surplus[original.words[word].canonical];
  for (const Hunk& hunk : match.hunks) {
    if (hunk.original.size() == 1 && hunk.port.size() == 1) std::erase(ofPort, hunk.port.begin);
  }

  std::vector<std::tuple<int, int, int>> ranked;
  for (const int b : ofPort) {
    for (const int a : ofOriginal) {
      const TokenKind kind = port.tokenOf(b).kind;
      if (original.tokenOf(a).kind != kind || original.words[a].canonical == port.words[b].canonical)
        continue;
      const bool isSurplus = kind == TokenKind::Number && surplus[port.words[b].canonical] > 0 &&
                             surplus[original.words[a].canonical] < 0;
      const int evidence = countEqualNeighbors(original, a, port, b, -1) +
                           countEqualNeighbors(original, a, port, b, 1) +
                           (isSurplus ? kEvidenceOfSurplus : 0);
      if (evidence >= kMinEvidence) ranked.emplace_back(-evidence, a, b);
    }
  }
  std::ranges::sort(ranked);
  std::vector<Hunk> guesses;
  std::set<std::pair<int, std::string>> seen;
  for (const auto& [evidence, a, b] : ranked) {
    if (guesses.size() < kMaxGuesses &&
        seen.emplace(port.tokenOf(b).offset, original.words[a].canonical).second)
      guesses.push_back({{a, a + 1}, {b, b + 1}});
  }
  return guesses;
}

}  // namespace mainimage::compare::align
