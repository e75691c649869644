#include "tests/runtime/compare/ports.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace mainimage::test {
namespace {

constexpr const char* kSpiral = R"(
  vec2 q = (p - .5 * size) / size.y;
  float glow = 0.;
  mat2 turn = mat2(cos(t + 1.), -sin(t + 1.), sin(t + 1.), cos(t + 1.));
  vec2 cell = mod(turn * q, .3) / .3;
  glow += .5 + .4 * sin(3. * atan(q.y, q.x) + 1.7 * t);
  vec3 color = vec3(cell.x, glow, cell.y * mod(q.x, .4));
  if (distance(p, pointer) < 9.) color = vec3(1);
)";

}  // namespace

std::string withReplacements(std::string text, const Replacements& replacements) {
  for (const auto& [right, wrong] : replacements) text.replace(text.find(right), right.size(), wrong);
  return text;
}

std::string spiralOriginal(const Replacements& replacements) {
  return withReplacements(std::string("void mainImage(out vec4 o, vec2 p) {\n"
                                      "  vec2 size = iResolution.xy, pointer = iMouse.xy; float t = iTime;") +
                              kSpiral + "  o = vec4(color, .6);\n}\n",
                          replacements);
}

std::string spiralPort(const Replacements& replacements) {
  return withReplacements(
      std::string("#version 330\nuniform vec2 u_resolution, u_mouse; uniform float u_time;\nout vec4 o;\n"
                  "void main() {\n"
                  "  vec2 p = gl_FragCoord.xy, size = u_resolution, pointer = u_mouse; float t = u_time;") +
          kSpiral + "  o = vec4(color, 1);\n}\n",
      replacements);
}

Compared compareFiles(const std::string& original, const std::string& port, const Words& options) {
  // A loaded machine must not cut the search short.
  Words words = {"compare", original, port, "--json"};
  if (std::ranges::count(options, kNoSearch) == 0) words.emplace_back("--patience=250");
  words.insert(words.end(), options.begin(), options.end());
  const ProcessResult outcome = runMainimage(words);
  EXPECT_EQ(outcome.err, "");
  return {outcome.status, parseJson(outcome.out)};
}

Compared compareTexts(const std::string& original, const std::string& port, const Words& options) {
  const TempFolder folder;
  return compareFiles(folder.write("original", original), folder.write("port", port), options);
}

}  // namespace mainimage::test
