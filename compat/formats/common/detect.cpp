#include "compat/formats/common/detect.h"

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/parse/preprocessor.h"

namespace mainimage {
namespace {

/// Code for the site often carries a main() for other hosts, behind a condition.
bool hasActiveMain(std::string_view text) {
  try {
    return std::ranges::count(glsl::preprocess({&text, 1}, shadertoyPreprocessorOptions(PassKind::Image)),
                              "main", &glsl::Token::text) > 0;
  } catch (const glsl::CodeError&) {
    return true;
  }
}

Detection detectAmongSharedNames(const std::string& code, const std::string& hostNamed) {
  static const Pattern twiglOnly(R"(\bbackbuffer[01]\b|\boutColor[01]?\b|uniform\s+float\s+(frame|sound)\b)");
  static const Pattern guarded(R"(#\s*ifdef\s+GL_ES|#\s*extension)");
  static const Pattern flipsMouse(R"([(,=]\s*(1\.0*\s*)?-\s*\(?\s*mouse\.y)");
  static const Pattern precision(R"(precision\s+(\w+)\s+float)");
  if (countWord(code, "surfacePosition") + countWord(code, "surfaceSize") > 0)
    return {"sandbox", "it uses GLSL Sandbox's surface"};
  if (!hostNamed.empty()) return {hostNamed, "the text names that site"};
  if (twiglOnly.isIn(code)) return {"twigl", "it uses the names of twigl's classic mode"};
  if (guarded.isIn(code)) return {"sandbox", "it starts as GLSL Sandbox's shaders do (the mouse has y up)"};
  const bool hasBackbuffer = countWord(code, "backbuffer") > 0;
  if (flipsMouse.isIn(code) && !hasBackbuffer)
    return {"wgld", "it turns mouse.y over (the mouse has y down)"};
  const std::optional<Match> stated = precision.find(code);
  if (stated && (*stated)[1] == "highp")
    return {"twigl", "it starts as twigl's classic mode does (the mouse has y up)"};
  if (stated && !hasBackbuffer) return {"wgld", "it starts as wgld.org's shaders do (the mouse has y down)"};
  return {"sandbox", "it uses time, mouse or resolution (the mouse has y up)"};
}

}  // namespace

Detection detectDialect(const ProgramSource& source) {
  const std::string text = textOf(source.fragment);
  const std::string code = withoutComments(text);
  if (holdsUnityProgram(code)) return {"unity", "it is ShaderLab"};
  const bool hasMain = definesMain(code);
  if (countWord(code, "mainImage") > 0 && !(hasMain && hasActiveMain(text))) return {"shadertoy"};

  static const Pattern declares(R"(\b(uniform|varying)\b|(^|;)\s*(layout|out)\b[^(]*;)");
  static const Pattern siteNames(R"(\bi(Resolution|Time|GlobalTime|Mouse|Channel\d)\b)");
  static const Pattern geekNames(R"(\bFC\b|\bo[01]?(\.\w+)?\s*[-+*/]?=|\bgl_FragColor\b)");
  const bool isBare = !declares.isIn(code);
  if (isBare && siteNames.isIn(code)) return {"shadertoy"};
  if (!hasMain) {
    return geekNames.isIn(code) ? Detection{"twigl", "it is the bare body of twigl's geekest mode"}
                                : Detection{"shadertoy"};
  }
  if (!source.sketch.empty()) return {"p5", "a sketch runs it"};
  static const Pattern p5Names(R"(\b(vTexCoord|aPosition|aTexCoord)\b)");
  if (p5Names.isIn(code) || p5Names.isIn(textOf(source.vertex))) return {"p5", "it uses p5.js's vertex data"};

  static const Pattern sharedNames(
      R"(\buniform\s[^;]*\b(time|resolution|mouse|backbuffer[01]?|surfaceSize)\b|\bsurfacePosition\b)");
  static const Pattern geekUniforms(R"(\buniform\s+(\w+\s+)?(vec2\s+(m\s*,\s*)?r|float\s+t)\s*[,;])");
  static const Pattern geekerUse(R"(\bFC\b|/\s*r\b|\br\.[xy]|\bo[01]?(\.\w+)?\s*[-+*/]?=|[-+*(,]\s*t\b)");
  if (sharedNames.isIn(code) && source.vertex.empty() && !isDesktopGlsl(code)) {
    const std::string named = hostNamedIn(text);
    return detectAmongSharedNames(code, named.empty() ? source.hostNamed : named);
  }
  if (geekUniforms.isIn(code)) return {"twigl", "it uses the names of twigl's geek mode"};
  if (isBare && geekerUse.isIn(code)) return {"twigl", "it declares no uniform, as in twigl's geeker mode"};
  return {"glsl", "it has a main() of its own"};
}

std::string hostNamedIn(std::string_view text) {
  static const Pattern sites(R"((?i)(wgld\.org)|(glsl ?sandbox)|twigl)");
  const std::optional<Match> site = sites.find(text);
  return !site ? "" : !(*site)[1].empty() ? "wgld" : !(*site)[2].empty() ? "sandbox" : "twigl";
}

bool definesMain(std::string_view code) {
  if (countWord(code, "main") == 0) return false;  // Spares the site's shaders the making of a pattern.
  static const Pattern main(R"(\bmain\s*\(\s*(void\s*)?\))");
  return main.isIn(code);
}

bool isDesktopGlsl(std::string_view code) {
  static const Pattern version(R"(#\s*version\s+(1[1-5]0|330|4\d0))");
  return version.isIn(code);
}

bool holdsUnityProgram(std::string_view code) {
  return countWord(code, "CGPROGRAM") + countWord(code, "HLSLPROGRAM") > 0;
}

}  // namespace mainimage
