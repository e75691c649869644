#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace mainimage {

/// The bytes from `begin` up to `end`.
struct TextRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool empty() const { return begin == end; }
  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool touches(std::size_t offset) const { return offset >= begin && offset <= end; }
  bool operator==(const TextRange&) const = default;
};

enum class TokenStyle : std::uint8_t {
  Name,
  Keyword,
  Type,
  Builtin,
  Input,
  Number,
  Symbol,
  Directive,
  String,
  Comment
};

struct CodeToken : TextRange {
  TokenStyle style = TokenStyle::Name;
  char symbol = 0;  // This is set for a symbol of one character.

  [[nodiscard]] TextRange range() const { return {begin, end}; }
  [[nodiscard]] bool isWord() const { return style <= TokenStyle::Input; }
};

/// The tokens of a changing text, without the spaces. It lexes only as far as it is asked to, so an edit
/// costs about as much as the lines on the screen.
class CodeTokens {
 public:
  /// Returns the tokens that start at or before `offset`. They stay valid until the next call.
  std::span<const CodeToken> upTo(std::string_view text, std::size_t offset);
  /// Call this with the start of the first line that has changed.
  void forgetFrom(std::size_t offset);

 private:
  std::vector<CodeToken> tokens_;
};

}  // namespace mainimage
