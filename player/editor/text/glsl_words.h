// The words of GLSL ES 3.00 and of Shadertoy, for highlighting and completion.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace mainimage {

enum class WordKind { Keyword, Type, Function, Input };

struct GlslWord {
  WordKind kind = WordKind::Keyword;
  std::vector<std::string> signatures;  // A function has one for each overload, and an input its declaration.
};

[[nodiscard]] const std::map<std::string, GlslWord, std::less<>>& glslWords();

/// Returns null for a name that the author may define.
[[nodiscard]] const GlslWord* findGlslWord(std::string_view name);

}  // namespace mainimage
