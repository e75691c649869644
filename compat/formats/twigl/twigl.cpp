// twigl's twelve modes: classic, geek, geeker and geekest, each in ES 1.00, in ES 3.00 and with two targets.
// What a shorter mode leaves out lies in a scope around the code, so one prelude serves them all.
#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/twigl/helper_functions.h"

namespace mainimage {
namespace {

constexpr const char* kGeekerNames = R"(
uniform vec2 r, m;
uniform float t, f, s;
uniform sampler2D b, b0, b1;
layout(location = 0) out vec4 o;
layout(location = 0) out vec4 o0;
layout(location = 1) out vec4 o1;
const float PI = 3.141592653589793, PI2 = 2. * PI;
)";

UniformTable twiglUniforms() {
  UniformTable table;
  table["resolution"] = table["r"] = {UniformSemantic::Resolution};
  table["mouse"] = table["m"] = bindingOf(normalizedPointer(0));
  table["time"] = table["t"] = {UniformSemantic::Seconds};
  table["frame"] = table["f"] = bindingOf({Formula(Quantity::Frame) + 1});
  table["sound"] = table["s"] = {.constant = {0}};
  return table;
}

Shader readTwigl(const ProgramSource& source, const Origin& origin) {
  static const Pattern declaresFc(R"(\b(vec\d|define)\s+FC\b)");
  static const Pattern readsBack(
      R"(\btex\w+\s*\(\s*(b|backbuffer)([01]?)\s*[,)]|[(,]\s*(backbuffer)([01]?)\s*[,)])");
  const std::string code = withoutComments(textOf(source.fragment));
  ProgramSource whole = source;
  if (!definesMain(code)) {
    whole.fragment.insert(whole.fragment.begin(), {origin.name, "void main() {"});
    const CodePiece& last = whole.fragment.back();
    whole.fragment.push_back(
        {last.file, "}", locateOffset({last}, last.text.find_last_not_of(" \r\n") + 1).line});
  }
  std::string prelude = kGeekerNames + twiglHelpersFor(code);
  if (!declaresFc.isIn(code)) prelude += "#define FC gl_FragCoord\n";
  Shader shader = hostedShader(whole, origin, {twiglUniforms(), prelude});
  if (const std::optional<Match> read = readsBack.find(code)) {
    const std::size_t group = (*read)[1].empty() ? 3 : 1;
    const std::string name((*read)[group]);
    addFeedback(shader, (*read)[group + 1].empty() ? std::vector{name} : std::vector{name + '0', name + '1'},
                Filter::Linear);
  }
  return shader;
}

Guess detectTwigl(const Clues& clues) {
  const std::string& code = clues.code;
  if (!clues.hasMain) {
    static const Pattern geekest(R"(\bFC\b|\bo[01]?(\.\w+)?\s*[-+*/]?=|\bgl_FragColor\b)");
    return geekest.isIn(code) ? Guess{Guess::Possible, "it is a bare body, as in twigl's geekest mode"}
                              : Guess();
  }
  if (clues.usesWebsiteUniforms()) {
    static const Pattern classic(R"(\bbackbuffer[01]\b|\boutColor[01]?\b|uniform\s+float\s+(frame|sound)\b)");
    static const Pattern precision(R"(precision\s+(\w+)\s+float)");
    if (classic.isIn(code)) return {Guess::VeryLikely, "it uses the names of twigl's classic mode"};
    const std::optional<Match> stated = precision.find(code);
    if (!stated || (*stated)[1] != "highp") return {Guess::Fallback};
    return {Guess::Possible, "it starts as twigl's classic mode does (the mouse has y up)"};
  }
  static const Pattern geek(R"(\buniform\s+(\w+\s+)?(vec2\s+(m\s*,\s*)?r|float\s+t)\s*[,;])");
  static const Pattern geeker(R"(\bFC\b|/\s*r\b|\br\.[xy]|\bo[01]?(\.\w+)?\s*[-+*/]?=|[-+*(,]\s*t\b)");
  if (geek.isIn(code)) return {Guess::Possible, "it uses the names of twigl's geek mode"};
  if (!clues.declaresNothing() || !geeker.isIn(code)) return {};
  return {Guess::Possible, "it declares no uniform, as in twigl's geeker mode"};
}

}  // namespace

extern const Format kTwiglFormat = {
    .name = "twigl",
    .traits = {.glsl = HostTraits::Glsl::WebGl1Or2, .showsAlpha = true, .declaresUniforms = true},
    .detect = detectTwigl,
    .read = readTwigl,
    .website = "twigl"};

}  // namespace mainimage
