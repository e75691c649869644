#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "runtime/render/sound_pass.h"
#include "tests/support/drawing.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Optimized : public DrawingTest {
 protected:
  Optimized() { options.keepFloatImage = true; }

  [[nodiscard]] Renderer optimizedRendererOf(const Shader& shader) const {
    CompileOptions changed = options;
    changed.movesTables = changed.optimizes = true;
    return {compileShader(context.device(), shader, changed), kSize};
  }

  /// Expects the same floats with and without the optimisations, and returns the optimised build.
  std::shared_ptr<const CompiledShader> expectSamePixels(const Shader& shader, FrameInput input = {}) const {
    Renderer plain = rendererOf(shader, kSize);
    Renderer optimized = optimizedRendererOf(shader);
    for (const double seconds : {1.0, 6.0, 11.0}) {
      input.seconds = seconds;
      ++input.frame;
      plain.draw(input);
      optimized.draw(input);
      EXPECT_EQ(optimized.canvas().readFloats(optimized.image()), plain.canvas().readFloats(plain.image()));
    }
    gl::checkErrors("drawing");
    return optimized.sharedShader();
  }

  [[nodiscard]] bool precomputes(const std::string& code) const {
    return expectSamePixels(snippetOf(code))->passes[0].precomputePass.has_value();
  }

  [[nodiscard]] bool movesTables(const std::string& code) const {
    return expectSamePixels(snippetOf(code))->passes[0].tables.has_value();
  }

  static constexpr Size kSize = {6, 4};
};
FOR_EVERY_DRIVER(Optimized);

/// Writes `count` elements. Each is `element` with its number, scrambled, in place of "{0}".
std::string listOf(int count, const std::string& element) {
  std::string list;
  for (int i = 0; i < count; ++i)
    list += (i > 0 ? ", " : "") + fmt::format(fmt::runtime(element), i * 7919 % 1009);
  return list;
}

TEST_P(Optimized, ReadsTablesOfEveryType) {
  const std::string tables = fmt::format(
      "const int K = -3; const float f[] = float[]({}), other = 2.; int[200] n = int[]({});\n"
      "const vec3[] v = vec3[200]({}); const uint u[200] = uint[]({}); const mat2 m[] = mat2[]({});\n"
      "const float first = f[1] + float(f.length()); float sized[u.length()];\n",
      listOf(200, "-{0}.1e-3"), listOf(200, "{0} * K"), listOf(200, "vec3({0}, -0., .{0})"),
      listOf(200, "~{0}u"), listOf(200, "mat2({0})"));
  EXPECT_TRUE(movesTables(
      tables + mainImageOf(fmt::format("bool b[] = bool[]({}); int i = int(p.x * p.y * iTime) - 9;"
                                       "o = vec4(v[i] + f[i++] * other + first + sized[199], n[n[i] + 99]);"
                                       "o.xy += m[uint(i)] * vec2(u[(i, 3 * i)] % 999u, b[i]);",
                                       listOf(64, "bool({0} % 2)")))));
}

TEST_P(Optimized, LeavesArraysThatAreNotPlainTables) {
  const std::string table = fmt::format("float t[] = float[]({}", listOf(1000, "{0}."));
  EXPECT_FALSE(movesTables(table + ", sin(1.));" + mainImageOf("o = vec4(t[int(p.x) + 998]);")));
  // Translating is enough for the rest, which the driver would take long to compile.
  for (const std::string use :
       {"t[1] = 2.; o.x = t[int(p.x)];", "modf(p.x, t[0]);", "float u[] = t;", "o.x = t[1001];"}) {
    const Shader shader = snippetOf(table + ");" + mainImageOf(use));
    EXPECT_TRUE(
        translate(shader, shader.passes[0], {.optimizations = {.isForLlvmpipe = true, .movesTables = true}})
            .tables.empty())
        << use;
  }
}

TEST_P(Optimized, LeavesATableIfTheDriverMayFoldAReadOfIt) {
  const auto isMoved = [](const std::string& use) {
    const Shader shader = snippetOf(
        fmt::format("const float t[] = float[]({});", listOf(1000, "{0}.")) +
        "float at(int i) { return t[i]; } void pick(out int i) { i = 3; }"
        "float next(inout int k) { return t[k++]; } vec2 map(vec2 p) { return vec2(length(p), 3.); }"
        "float sum(int n) { float s = 0.; for (int i = 0; i < n; i++) s += t[i]; return s; }" +
        mainImageOf(use));
    return !translate(shader, shader.passes[0],
                      {.optimizations = {.isForLlvmpipe = true, .movesTables = true}})
                .tables.empty();
  };
  for (const char* use :
       {"o.x = pow(-p.x, at(0));", "o.x = at(int(p.x)) + at(2);", "int i; pick(i); o.x = t[i];",
        "for (int i = 0; i < 8; i++) o += t[100 * i];", "int k; while (k < 3) o += t[k++];",
        "for (int i; i < 8; i++) o += t[i];", "int k; o.x = next(k);", "int k; o.x = t[k]; k = iFrame;",
        "int k; k = k + 1; o.x = t[k];", "o.x = t[int(map(p).y)];", "o.x = t[(p.x++, 2)];",
        "o.x = sum(4) + sum(99);",
        "int i; for (i = 0; i < 99; i++) o.y++; for (i = 0; i < 4; i++) o += t[i];"})
    EXPECT_FALSE(isMoved(use)) << use;
  for (const char* use :
       {"o.x = at(int(p.x) + 1);", "int i; i = iFrame; o.x = t[i++];", "o.x = t[int(gl_FragCoord.x)];",
        "for (int i = 0; i < 99; i++) o += at(i);", "for (int i = 0; i < iFrame; i++) o += t[i];",
        "for (int i = 0; i < 8; i++) o += t[i + int(p.x)];", "o.x = sum(99);", "o.x = sum(iFrame);"})
    EXPECT_TRUE(isMoved(use)) << use;
}

TEST_P(Optimized, ReadsAVeryLongTableInSoundAndAfterAPassThatFilters) {
  Shader shader{
      .common = {{"Common", fmt::format("const float t[] = float[]({});", listOf(17000, ".{0}"))}},
      .passes = {imagePass("o = vec4(t[int(p.x) + 16999] == .355, 0, 0, 1);"),
                 {.kind = PassKind::Sound,
                  .code = {{"Sound", "vec2 mainSound(int i, float time) { return vec2(t[i]); }"}}}}};
  Renderer renderer = optimizedRendererOf(shader);
  const gl::Texture other({.size = {1, 1}});
  renderer.canvas().bind(kChannelCount, other, {Filter::Linear});
  renderer.draw({});
  EXPECT_EQ(renderer.canvas().readFloats(renderer.image())[0], 1);
  std::vector<StereoSample> samples(1);
  SoundPass(renderer.sharedShader()).render(16999, samples, {});
  EXPECT_EQ(samples[0], (StereoSample{.355F, .355F}));
}

TEST_P(Optimized, ReportsAnErrorAtItsLine) {
  const Shader shader =
      snippetOf(fmt::format("const int t[] = int[]({});\n", listOf(1000, "{0}\n")) +
                mainImageOf("for (int i = 0;\ni < 3;\no.x = vec3(t[i + iFrame])) o += sin(iTime);"));
  try {
    (void)optimizedRendererOf(shader);
    FAIL();
  } catch (const ShaderError& error) {
    ASSERT_EQ(error.diagnostics().size(), 1U);
    EXPECT_EQ(error.diagnostics()[0].location.line, 1004);
  }
}

TEST_P(Optimized, MovesTheTestOfALoopToItsEnd) {
  const auto bodyOf = [&](const std::string& loop) {
    return expectSamePixels(snippetOf(mainImageOf("float n = 0.;" + loop + "o.w = n;")))
        ->passes[0]
        .translated.body;
  };
  EXPECT_THAT(
      bodyOf("if (p.y > 1.) for (; n++ < p.x; o[int(n)] += n) while (o.y < n) o.y += 2.; else o.z++;"),
      Not(HasSubstr("for (")));
  EXPECT_THAT(bodyOf("for (; n < p.x; n++) { if (n == 1.) continue; o += n; }"), HasSubstr("for ("));
}

TEST_P(Optimized, PrecomputesThroughCallsGlobalsAndUniformBranches) {
  EXPECT_TRUE(precomputes("void turn(inout vec2 p, float a) { p = p * cos(a) + p.yx * sin(a); }" +
                          mainImageOf("turn(p, iTime); turn(p, p.x); turn(p, iTime * .3); o = p.xyxy;")));
  EXPECT_TRUE(
      precomputes("float t; void start() { t = iTime; if (t > 5.) t = 2.; } float wave() { return sin(t); }" +
                  mainImageOf("start(); o = p.xyxy * wave();")));
  EXPECT_TRUE(
      precomputes("float t = iTime; mat2 spin() { for (int i = 0; i < 99; i++) if (float(i) > t) return "
                  "mat2(i, t, 1, 2); }" +
                  mainImageOf("o.xy = spin() * p;")));
}

TEST_P(Optimized, PrecomputesEachIterationOfALongLoop) {
  EXPECT_TRUE(precomputes("float star(float i) { return sin(iTime + 9. * cos(i * 7.)); }" +
                          mainImageOf("for (float i = 1.; i > 0.; i -= .01) { if (i * p.x < .5) break; "
                                      "o.x += star(i) * p.y; }")));
}

TEST_P(Optimized, PrecomputesALookupFromTheSameMipLevel) {
  Channel mipmapped = bufferChannel('A');
  mipmapped.sampler.filter = Filter::Mipmap;
  const Shader shader{
      .passes = {
          imagePass(
              "for (int i = 0; i < 40; i++) o += p.x * texture(iChannel0, vec2(sin(float(i) * iTime)));",
              {mipmapped}),
          bufferPass('A', "o = p.xyxy;")}};
  EXPECT_TRUE(expectSamePixels(shader)->passes[0].precomputePass);
}

TEST_P(Optimized, DoesNotPrecomputeWhatMayDifferOrNeverEnd) {
  for (const std::string body :
       {"float t = iTime; if (p.x > 2.) t = 1.; o += sin(t);", "float t = iTime; modf(p.x, t); o += sin(t);",
        "float t = iTime; for (; t < 12.; t += p.x) o += sin(t);", "o += sin(gl_FragCoord.x + iTime);",
        "float t = iTime; o.x = p.x > 2. ? t++ : 0.; o += sin(t);", "if (iTime < 0.) o += endless(iTime);"}) {
    EXPECT_FALSE(precomputes("float endless(float t) { while (t > 0.) t = 2. + sin(t); return t; }" +
                             mainImageOf(body)))
        << body;
  }
}

TEST_P(Optimized, KeepsUniformsAndChannelsThatOnlyPrecomputedValuesRead) {
  const Shader shader{
      .common = {{"Common", "uniform float speed;"}},
      .passes = {
          imagePass("o = p.x * texelFetch(iChannel0, ivec2(1), 0) + sin(speed);", {bufferChannel('A')}),
          bufferPass('A', "o = texture(iChannel0, vec2(.3)) + p.y * cos(iTime);", {bufferChannel('A')})}};
  const auto compiled = expectSamePixels(shader, {.uniforms = {{"speed", {2}}}});
  EXPECT_TRUE(compiled->passes[0].precomputePass && compiled->passes[1].precomputePass);
  EXPECT_TRUE(compiled->uses(UniformSemantic::Seconds));
  EXPECT_TRUE(compiled->plan.hasFeedback());
}

TEST_P(Optimized, StillStopsAnEndlessLoop) {
  options.loopCheck = LoopCheck::Guard;
  Renderer renderer = optimizedRendererOf(
      snippetOf(mainImageOf("while (o.x < 2.) for (int i = 0; i < 3; i++) o = sin(o + p.x) * cos(iTime);")));
  ASSERT_TRUE(renderer.shader().passes[0].precomputePass);
  renderer.draw({});
  EXPECT_TRUE(renderer.takeLoopOverrun());
}

/// Writes programs that mix uniform and varying values through every kind of write and jump. All values are
/// small integers, so no rounding can hide or cause a difference.
class RandomProgram {
 public:
  explicit RandomProgram(unsigned seed) : random_(seed) {}

  std::string write() {
    std::string code =
        "#define W(x) floor(fract((x) / 16.) * 16.)\n"
        "#define SEE(x) (seen = W(x), sum = fract((sum * 3. + seen) / 4096.) * 4096.)\n"
        "struct S { float f; vec2 v; }; float sum, seen, g, h = iTime; S s; vec2 pixel;\n";
    for (int function = 0; function < 2; ++function) {
      code += fmt::format("float f{}(float a, {} float b) {{ vec2 v = vec2(a, iTime); {} return {}; }}\n",
                          function, pick({"in", "out", "inout"}), statements(1, true), expression(1));
    }
    mayCall_ = true;  // Calls within calls would take the driver too long to compile.
    return code + "float top() { float a = iTime, b = 3.; vec2 v = vec2(iFrame);" + statements(3, true) +
           "SEE(a + b); SEE(v.x + v.y); return 0.; }\n" +
           mainImageOf("pixel = floor(p); top(); SEE(g + h); SEE(s.f + s.v.y); o = vec4(sum);");
  }

 private:
  int below(int count) { return static_cast<int>(random_() % count); }
  std::string pick(const std::vector<std::string>& choices) {
    return choices[below(static_cast<int>(choices.size()))];
  }
  std::string variable() { return pick({"a", "b", "g", "h", "v.x", "v[1]", "s.f", "s.v.y"}); }

  std::string expression(int depth) {
    if (depth == 0)
      return below(3) > 0 ? variable() : pick({"iTime", "float(iFrame)", "2.", "pixel.x", counter_});
    const std::string left = expression(depth - 1);
    const std::string right = expression(below(depth));
    const std::string target = variable();
    switch (below(mayCall_ ? 8 : 7)) {
      case 0: return fmt::format("({} = W({}))", target, left);
      case 1: return fmt::format("({} > 4. ? {} : {})", target, left, right);
      case 2: return fmt::format("W(float({} > 3. && {} > 2.) + {}++)", left, right, target);
      case 3: return fmt::format("({}, {})", left, right);
      case 7: return fmt::format("f{}({}, {})", below(2), left, target);
      default: return fmt::format("W({} * 3. + {})", left, right);
    }
  }

  std::string statements(int count, bool mayNest) {
    std::string code;
    for (int i = 0; i < count; ++i) {
      code += statement(mayNest);
      code += fmt::format(" SEE({});\n", expression(1));
    }
    return code;
  }

  std::string statement(bool mayNest) {
    const std::string value = expression(2);
    const int kind = below(mayNest ? 11 : 4);
    if (kind == 0)
      return fmt::format("if ({} > 9.) {};", value, jump_.empty() || below(3) == 0 ? "return a" : jump_);
    if (kind < 4) return fmt::format("{} {} W({});", variable(), kind == 1 ? "-=" : "=", value);
    if (kind >= 6) jump_ = kind == 6 ? "break" : pick({"break", "continue"});
    if (kind == 7) counter_ = "i";
    const std::string first = statements(1, false);
    const std::string second = statements(1, false);
    jump_.clear();
    counter_ = "iTime";
    switch (kind) {
      case 6: return fmt::format("switch (int({}) & 3) {{ case 0: {} case 1: {} }}", value, first, second);
      case 7: return fmt::format("for (float i = 0.; i < 35.; i++) {{ {} {} }}", first, second);
      case 8: return fmt::format("for (float j = 0.; j++ < pixel.y; {}) {{ {} {} }}", value, first, second);
      case 9: return fmt::format("{{ int k = 0; do {{ {} {} }} while (++k < 2); }}", first, second);
      case 10:
        return fmt::format(
            "for (float j = 0.; j++ < pixel.y;) {{ for (float k = 0.; k++ < pixel.y;) {{ {} }} {} }}", first,
            second);
      default: return fmt::format("if ({} > 5.) {{ {} }} else {{ {} }}", value, first, second);
    }
  }

  std::mt19937 random_;
  bool mayCall_ = false;
  std::string jump_;  // This is a jump that is valid here, if there is one.
  std::string counter_ = "iTime";
};

TEST_P(Optimized, ChangesNoPixelOfRandomPrograms) {
  const unsigned first =
      1000 * (static_cast<unsigned>(GetParam().api) + 3 * static_cast<unsigned>(GetParam().stage));
  int precomputed = 0;
  for (unsigned seed = first; seed < first + 8; ++seed) {
    const std::string code = RandomProgram(seed).write();
    SCOPED_TRACE(code);
    precomputed += precomputes(code) ? 1 : 0;
  }
  EXPECT_GT(precomputed, 0);
}

}  // namespace
}  // namespace mainimage::test
