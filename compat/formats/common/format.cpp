#include "compat/formats/common/format.h"

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"

namespace mainimage {

bool definesMain(std::string_view code) {
  if (countWord(code, "main") == 0) return false;  // Most Shadertoy code never needs the pattern compiled.
  static const Pattern main(R"(\bmain\s*\(\s*(void\s*)?\))");
  return main.isIn(code);
}

bool isDesktopGlsl(std::string_view code) {
  static const Pattern version(R"(#\s*version\s+(1[1-5]0|330|4\d0))");
  return version.isIn(code);
}

Clues::Clues(const ProgramSource& program)
    : source(program),
      text(textOf(program.fragment)),
      code(withoutComments(text)),
      hasMain(definesMain(code)) {}

bool Clues::declaresNothing() const {
  static const Pattern declaration(R"(\b(uniform|varying)\b|(^|;)\s*(layout|out)\b[^(]*;)");
  return !declaration.isIn(code);
}

bool Clues::hasMainImageAndBlock() const {
  if (countWord(code, "uniform") == 0 || countWord(code, "mainImage") == 0) return false;
  static const Pattern block(R"(\buniform\s+(\w+)\s*\{)");
  const std::optional<Match> match = block.find(code);
  return match && (*match)[1] != "struct";
}

bool Clues::usesWebsiteUniforms() const {
  static const Pattern names(
      R"(\buniform\s[^;]*\b(time|resolution|mouse|backbuffer[01]?|surfaceSize)\b|\bsurfacePosition\b)");
  return hasMain && source.vertex.empty() && names.isIn(code) && !isDesktopGlsl(code);
}

}  // namespace mainimage
