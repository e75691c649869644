#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "compat/base/pattern.h"
#include "compat/glsl/emit/translate.h"
#include "compat/list_shaders.h"
#include "compat/open_source.h"
#include "compat/paste/import_code.h"
#include "compat/paste/repair/repairs.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kClean = R"(#define TURNS 3
float ring(vec2 p, float size) {
  /* A soft band. */
  return exp(-8. * abs(length(p) - size) * size);
}
void mainImage(out vec4 color, in vec2 pixel) {
  // The loops are nested.
  vec2 uv = pixel / iResolution.xy - .5;
  float sum = 0.;
  for (int i = TURNS; i > 0; i--) if (i < 3 && sum >= -1.) sum += ring(uv*2.5, float(i)*.2);
  color = vec4(uv, sum, 1.);
}
)";

Collection pasted(const std::string& text) {
  return importCode(text, {"paste"});
}

std::string changed(const std::string& text, const std::string& pattern, const std::string& replacement) {
  return Pattern(pattern).replace(text, [&](const Match& match) {
    return fmt::format(fmt::runtime(replacement), match[0], match.groups.back());
  });
}

/// The translated tokens, or "ID at LINE" for an error.
std::string meaningOf(const Shader& shader) {
  try {
    return changed(translate(shader, shader.passes.front()).body, R"(\s+)", " ");
  } catch (const ShaderError& error) {
    return fmt::format("{} at {}", error.diagnostics()[0].id, error.diagnostics()[0].location.line);
  }
}

std::string meaningOf(const std::string& text) {
  return meaningOf(pasted(text).pick());
}

std::vector<int> linesNoted(const Shader& shader, const std::string& id) {
  std::vector<int> lines;
  for (const Diagnostic& note : shader.notes) {
    if (note.id == id) lines.push_back(note.location.line);
  }
  return lines;
}

std::string numbered(const std::string& text, const std::string& format) {
  int line = 0;
  return Pattern("^.*\n").replace(
      text, [&](const Match& match) { return fmt::format(fmt::runtime(format), ++line, match[0]); });
}

using Damage = std::function<std::string(const std::string&)>;

Damage damage(const std::string& pattern, const std::string& replacement) {
  return [=](const std::string& text) { return changed(text, pattern, replacement); };
}

std::string escapedForHtml(const std::string& text) {
  return changed(changed(changed(text, "&", "&amp;"), "<", "&lt;"), ">", "&#x3E;");
}

const std::vector<Damage>& characterDamages() {
  static const std::vector<Damage> all = {damage("  ", "\u00A0\u2003"),
                                          damage(R"(\.x)", ".\u200Bx"),
                                          damage("--", "–"),
                                          damage(" - ", " − "),
                                          damage(";", "；"),
                                          damage(R"(\()", "（"),
                                          damage(">=", "≥"),
                                          damage("sum", "ｓum"),
                                          escapedForHtml};
  return all;
}

TEST(Repairs, EachDamageGivesTheCleanProgram) {
  std::vector<Damage> damages = characterDamages();
  damages.insert(
      damages.end(),
      {damage(R"(\*)", ""), damage(R"(\*(.*?)\*)", "<em>{1}</em>"), damage(R"([*#_])", "\\{0}"),
       damage("^", "> "), damage("^", "+"), damage("\n", "\\n"), damage("\n", "<br>"),
       damage("^.+$", "'{0}\\n' +"), damage("^.+$", "  \"{0}\","), damage("\n", "\\n\\\n"),
       damage("float|vec2", "<span class=\"k\">{0}</span>"),
       damage(R"((?s).+)", "Try this: ```glsl\n{0}```\nNice, isn't it?"),
       damage(R"((?s).+)", "const fs = `{0}`;"), damage(R"((?s).+)", "1\n2\n3\n4\n{0}Posted in Shaders"),
       damage(R"((?s).+)",
              "Shader Inputs\nuniform float iTime; // seconds\nuniform samplerXX iChannel0..3;\n{0}"),
       [](const std::string& text) { return escapedForHtml(escapedForHtml(text)); },
       [](const std::string& text) { return "{\"code\": \"" + changed(text, "\n", "\\r\\n") + "\"}"; }});
  for (const char* format :
       {"{} {}", "{:02}: {}", "{:3} | {}", "{}{}", "{}\n{}", "{}. {}", "<tr><td>{}</td><td>{}</td></tr>"})
    damages.emplace_back([=](const std::string& text) { return numbered(text, format); });
  for (const Damage& each : damages) {
    const std::string text = each(kClean);
    const Shader shader = pasted(text).pick();
    EXPECT_EQ(meaningOf(shader), meaningOf(kClean)) << text;
    EXPECT_FALSE(shader.notes.empty()) << text;
  }
}

TEST(Repairs, DamagesMayCombine) {
  std::mt19937 random(6);
  for (int round = 0; round < 100; ++round) {
    std::string text = random() % 2 == 0 ? kClean : changed(kClean, R"(\*)", "");
    for (const Damage& each : characterDamages()) text = random() % 3 == 0 ? each(text) : text;
    if (random() % 2 == 0) text = numbered(text, "{} {}");
    if (random() % 2 == 0) text = changed(fmt::format("A title\n{}The end.", text), "\n", "\r\n");
    ASSERT_EQ(meaningOf(text), meaningOf(kClean)) << text;
  }
}

TEST(Repairs, AreListedByLineAndLeaveValidCodeAlone) {
  EXPECT_THAT(linesNoted(pasted(changed(kClean, "<|--", "&lt;")).pick(), "repair"), ElementsAre(10));
  EXPECT_THAT(linesNoted(pasted(changed(kClean, R"( \* )", "  ")).pick(), "repair"), ElementsAre(4));
  const std::string sound = changed(kClean, "A soft band", "&lt; – <em>");
  EXPECT_EQ(pasted(sound).pick().passes[0].code[0].text, sound);
}

TEST(Repairs, DoNotGuess) {
  EXPECT_EQ(meaningOf(changed(kClean, "> 0; i--.*&& sum >", "")), "lost-text at 10");
  EXPECT_EQ(meaningOf(changed(kClean, "< 3 && sum >= -", "")), "lost-text at 10");
  EXPECT_EQ(meaningOf(changed(changed(kClean, "#.*\n", "const int TURNS = 3;"), "\n", " ")),
            "lost-text at 1");
  EXPECT_EQ(meaningOf("void mainImage(out vec4 o, vec2 p) {\nfloat x = 1., x1 = 2.;\no = vec4(x12.5  x);\n}"),
            "ambiguous-asterisks at 3");
  EXPECT_EQ(meaningOf("void mainImage(out vec4 o, vec2 p) {\no = vec4(1);\no = p.x  .5;\n}"),
            "ambiguous-asterisks at 3");
  // Typos are errors, not damage.
  EXPECT_EQ(meaningOf(changed(kClean, "uv, sum", "uv sum")), "syntax at 11");
  EXPECT_EQ(meaningOf(changed(kClean, "uv, sum", "uvsum")), "undeclared-name at 11");
  EXPECT_EQ(meaningOf(changed(kClean, "^float ring", "flaot ring")), "unknown-type at 2");
}

TEST(Repairs, ReportEveryAsteriskThatMayHaveLeftNoTrace) {
  const auto imageWith = [](const std::string& lines) {
    return "void mainImage(out vec4 o, vec2 p) {\nfloat f = p.x;\n" + lines + "\no = vec4(f);\n}";
  };
  const std::string eaten = "f += sin(p.x2.5)0.5;\n";
  for (const std::string lines : {"f= 1.7;\np= .5;", "f = 1.7;\n// p = p.yx;\np.x++;", "f += sin(3.0f)2.5;"})
    EXPECT_EQ(meaningOf(imageWith(eaten + lines)), "ambiguous-asterisks at 4") << lines;
  EXPECT_EQ(meaningOf(imageWith(eaten + "\nf = 1.7;\np= .5;")), "ambiguous-asterisks at 5");
  // One place cannot hide a pair, and an assignment that reads its variable is taken as written.
  for (const std::string lines : {"f = 1.7; // Plain words.", "f = f + 1.; // 1 more\np = p.yx;"})
    EXPECT_EQ(meaningOf(imageWith(eaten + lines)), meaningOf(imageWith("f += sin(p.x*2.5)*0.5;\n" + lines)));
}

TEST(Repairs, RestoreUnderscoresAndBreaksAroundDirectives) {
  const std::string clean =
      "#ifdef GL_ES\nprecision mediump float;\n#endif\n#define K 2.\nvoid main() { gl_FragColor = "
      "gl_FragCoord / K; }";
  EXPECT_EQ(meaningOf(changed(clean, "gl_", "gl")), meaningOf(clean));
  EXPECT_EQ(meaningOf(changed(clean, "_(FragColor = gl)_", "<em>{1}</em>")), meaningOf(clean));
  EXPECT_EQ(meaningOf(changed(clean, "\n", " ")), meaningOf(clean));
}

TEST(Repairs, RestoreALoopWhoseBoundSurvivesInItsBreak) {
  const auto pageWith = [](const std::string& loop) {
    return "Some words\nuniform int n;\nuniform float far;\nvoid mainImage(out vec4 o, vec2 p) {\n" + loop +
           "\no.r += .1;\n}\no.g = 1.;\n}";
  };
  const Shader shader = pasted(pageWith("for (int i = 0; i = n) {\nbreak;\n}")).pick();
  EXPECT_EQ(meaningOf(shader), meaningOf(pageWith("for (int i = 0; i < n; i++) {")));
  EXPECT_THAT(linesNoted(shader, "repair"), ElementsAre(5));
  for (const char* loop : {"for (int i = 0; i = far) { break; }", "for (int i = 0; i = n) { continue; }",
                           "for (int i = 1; i = n) { break; }", "for (int i = 0; i = n && p.x) { break; }"})
    EXPECT_EQ(meaningOf(pageWith(loop)), "lost-text at 5") << loop;
}

TEST(Repairs, RestoreTheAsterisksOfAScriptOnlyWhereTheyAreCertain) {
  const auto restored = [](const std::string& script) {
    const Restoration result = restoreScriptAsterisks({{"sketch.js", script}});
    return result.ambiguities.empty() ? result.code.front().text : "ambiguous";
  };
  for (const std::string clean :
       {"let a = 1/60 * 2 * Math.PI;", "f(r * cos(a), this.r * (a + 1), b[0] * -c * 2);",
        "x = sin(t)*2.5 + 2*PI;", "if (a) b = c.get(1) * d * e;"})
    EXPECT_EQ(restored(changed(clean, R"(\*)", "")), clean);
  for (const std::string valid :
       {"if (a)  b(); else  c = 0xFF + 1e5 + 10n;", "s = 'a  b'; r = /a  b[/]  c/; // a  b",
        "function  f  (a) { return  a  -1; }", "for (const  a  of  b)  f(a);", "f(a b);"})
    EXPECT_EQ(restored(valid), valid);
  EXPECT_EQ(restored("a = b  2;\nc = 3;"), "ambiguous");
  EXPECT_EQ(restored("a = x10.5  2;"), "ambiguous");
}

constexpr const char* kLesson = R"(# A lesson

First a helper, and a macro for it:

    #define LEVEL .25
    float shade(float x) { return x * LEVEL; }
    float unused() { return broken; }

Then the picture.

    void mainImage(out vec4 o, in vec2 p) { o = vec4(shade(1.)); }

A helper that builds on it:

    float twice(float x) { return 2. * shade(x); }

The first one is better like this:

    float shade(float x) { return x + LEVEL; }

In your loop, write:

    o += twice(p.x);

An excerpt, to look at:

    void mainImage(out vec4 o, in vec2 p) { o = vec4(glow); }

And now all of it:

    void mainImage(out vec4 o, in vec2 p) { o = vec4(twice(1.)); }

What not to do:

    void mainImage(out vec4 o, in vec2 p) { o = 1.; }
)";

TEST(Pages, JoinProgramsWithTheLatestHelpersAndPreferTheLastThatCompiles) {
  const std::string html = "<!DOCTYPE html><body><p>" + changed(escapedForHtml(kLesson), "(?:^    .*\n)+",
                                                                "</p><pre><code>{0}</code></pre><p>");
  for (const std::string& text : {std::string(kLesson), html}) {
    const Collection page = pasted(text);
    ASSERT_EQ(page.entries.size(), 3);
    EXPECT_EQ(page.preferred, 1);
    EXPECT_EQ(meaningOf(page.pick(1)),
              meaningOf("float shade(float x) { return x * .25; } void mainImage(out vec4 o, in vec2 p) { o "
                        "= vec4(shade(1.)); }"));
    EXPECT_EQ(
        meaningOf(page.pick()),
        meaningOf("float shade(float x) { return x + .25; } float twice(float x) { return 2. * shade(x); }"
                  "void mainImage(out vec4 o, in vec2 p) { o = vec4(twice(1.)); }"));
    EXPECT_THAT(linesNoted(page.pick(), "excerpt"), ElementsAre(27));
    EXPECT_THAT(linesNoted(page.pick(), "page"), ElementsAre(31));
  }
}

TEST(Pages, KeepAProgramsOwnCodeWhole) {
  const std::string code = R"(float later(float x);
#ifdef WIDE
float pick(vec3 p)
#else
float pick(vec2 p)
#endif
{ return p.x > p.y
  ? 1.
  : 0.; }
void mainImage(out vec4 o, in vec2 p) { o = vec4(later(pick(p))); }
float later(float x) { return x; }
)";
  EXPECT_EQ(meaningOf("Some words\n" + code + "Some more"), meaningOf(code));
  EXPECT_EQ(meaningOf(numbered(code, "{} {}")), meaningOf(code));
}

TEST(Pages, HoldShadersInScriptsAndTweets) {
  const Shader script = pasted(
                            "<html><script id=\"fs\" type=\"x-shader/x-fragment\">precision mediump "
                            "float;\nuniform float time;\n"
                            "void main() { gl_FragColor = vec4(time); }</script><script>let a = 1;</script>")
                            .pick();
  EXPECT_EQ(script.dialect, "sandbox");
  EXPECT_THAT(meaningOf(script), HasSubstr("_vtime"));
  EXPECT_EQ(meaningOf("Made today\nvec2 p=FC.xy/r;o.rg+=p; #つぶやきGLSL\n12 likes"),
            meaningOf("vec2 p=FC.xy/r;o.rg+=p;"));
  EXPECT_EQ(meaningOf("Only words here.\nAnd more."), "no-entry-point at 0");
  EXPECT_EQ(meaningOf("attribute vec3 p; void main() { gl_Position = vec4(p, 1); }"), "no-entry-point at 0");
}

TEST(Pages, SurviveAnyTruncation) {
  const std::string text = std::string(kLesson) + "<p>const a = `" + kClean +
                           "`; function draw() { s.setUniform('a', 1) }\nShader \"x\" {";
  std::mt19937 random(6);
  for (int round = 0; round < 300; ++round) {
    std::string cut = text;
    for (int i = 0; i < 4; ++i) cut.erase(random() % cut.size(), random() % 40);
    const Collection page = pasted(cut);
    ASSERT_LT(page.preferred, page.entries.size()) << cut;
    for (const auto& entry : page.entries) EXPECT_FALSE(meaningOf(entry()).empty());
  }
}

TEST(SharedPastes, DrawWhatTheCleanOneDoesOrNameTheLoss) {
  SKIP_WITHOUT_SHARED();
  const std::string clean = meaningOf(openSource(sharedFile("cases/paste/00-clean.txt")).pick());
  for (const auto& file : listShaderFiles(sharedFile("cases/paste"))) {
    const std::string name = file.filename().string();
    EXPECT_EQ(meaningOf(openSource(file.string()).pick()), name.starts_with("09")   ? "lost-text at 5"
                                                           : name.starts_with("17") ? "lost-text at 1"
                                                                                    : clean)
        << name;
  }
}

TEST(SharedTutorials, PlayEveryCompleteProgram) {
  SKIP_WITHOUT_SHARED();
  const auto open = [](const std::string& name) {
    return openSource(sharedFile("tutorials/" + name + ".txt"));
  };
  for (const auto& [name, dialect, count] : {std::tuple("p5-glow", "p5", 1),
                                             {"shadertoy-quickstart", "shadertoy", 8},
                                             {"unity-block-noise", "unity", 1},
                                             {"wgld-time-and-mouse", "wgld", 1}}) {
    const Collection page = open(name);
    EXPECT_EQ(page.entries.size(), count) << name;
    for (const auto& entry : page.entries) {
      EXPECT_EQ(entry().dialect, dialect);
      EXPECT_THAT(meaningOf(entry()), HasSubstr("mi_shade")) << name;
    }
  }
  const Collection noise = open("p5-random-noise");
  ASSERT_EQ(noise.entries.size(), 4);
  EXPECT_EQ(noise.preferred, 3);
  EXPECT_NE(noise.pick(3).script, nullptr);
  EXPECT_EQ(noise.pick().fixedSize, (std::array{600, 600}));
  EXPECT_THAT(linesNoted(noise.pick(3), "repair"), ElementsAre(287));
  EXPECT_THAT(linesNoted(noise.pick(), "repair"), testing::IsSupersetOf({312, 332, 449, 460, 476}));
  EXPECT_THAT(meaningOf(noise.pick()), HasSubstr("_ij < _vu_track_cnt ; _ij ++"));
}

}  // namespace
}  // namespace mainimage::test
