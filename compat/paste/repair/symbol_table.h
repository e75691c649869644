// Finds out what the names in a damaged program are, without parsing it.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace mainimage {

/// A symbol, or a run of letters, digits and dots such as "uv.x" or "x10.0".
struct Chunk {
  std::string_view text;
  std::size_t start = 0;
  bool isRun = false;
  bool startsLine = false;
  bool isDirective = false;  // The chunk is a directive, without the body of a #define.

  [[nodiscard]] std::size_t end() const { return start + text.size(); }
};

/// `code` must have no comments.
[[nodiscard]] std::vector<Chunk> chunksOf(std::string_view code);

enum class WordKind { Unknown, Value, Function, Type, Keyword };

class SymbolTable {
 public:
  /// Adds the names that `code` declares, ignoring scopes.
  void addDeclarations(std::string_view code);

  [[nodiscard]] WordKind kindOf(std::string_view word) const;
  /// Returns the known name that equals `word` once its underscores are removed, or else "".
  [[nodiscard]] std::string withUnderscores(std::string_view word) const;

  /// Returns up to two ways to read a run as a product with the fewest factors: "x10.0" gives {"x", "10.0"}.
  /// A valid run gives itself. `isCalled` says that a '(' follows.
  [[nodiscard]] std::vector<std::vector<std::string_view>> factorsOf(std::string_view run,
                                                                     bool isCalled) const;

 private:
  void addMacros(std::string_view code);
  void add(std::string_view word, WordKind kind);
  [[nodiscard]] bool isFactor(std::string_view text, bool isFirst, bool isCalled) const;

  std::map<std::string, WordKind, std::less<>> kinds_;
  std::map<std::string, std::string, std::less<>> underscored_;
};

}  // namespace mainimage
