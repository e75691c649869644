#include "compat/glsl/analysis/uninitialized.h"

#include <gtest/gtest.h>

#include <random>
#include <utility>

#include "compat/glsl/emit/parse_pass.h"
#include "tests/support/drawing.h"

namespace mainimage::test {
namespace {

using glsl::Strictness;

/// The names that are found: with "?" where it is not certain, and "()" for a missing return.
std::string unwrittenIn(const std::string& body, const std::string& before = "",
                        Strictness rigour = Strictness::Likely) {
  const Shader shader = snippetOf(before + "\n" + mainImageOf("bool c = p.x > 1.; " + body));
  const ParsedStage stage = std::move(parseStages(shader, shader.passes[0]).front());
  const glsl::Program& program = stage.program;
  const glsl::UninitializedUses found = findUninitializedUses(program, stage.entry, rigour, true);
  std::string names;
  for (const glsl::UninitializedRead& read : found.reads)
    names += program.variables[read.variable].name + (read.isCertain ? " " : "? ");
  for (const int function : found.missingReturns) names += program.functions[function].name + "() ";
  return names.substr(0, names.size() - 1);
}

TEST(UninitializedUses, FollowsBranches) {
  EXPECT_EQ(unwrittenIn("float a; o = vec4(a);"), "a");
  EXPECT_EQ(unwrittenIn("float a; if (c) a = 1.; o = vec4(a);"), "a?");
  EXPECT_EQ(unwrittenIn("float a; if (c) a = 1.; else a = 2.; o = vec4(a);"), "");
  EXPECT_EQ(unwrittenIn("float a; if (c) a = 1.; else discard; o = vec4(a);"), "");
  EXPECT_EQ(unwrittenIn("float a; c ? a = 1. : a = 2.; o = vec4(a);"), "");
  EXPECT_EQ(unwrittenIn("float a; o = vec4(0); if (c && (a = p.y) > 0.) o += a;"), "");
  EXPECT_EQ(unwrittenIn("float a; o = vec4(0); if (c || (a = p.y) > 0.) o += a;"), "a?");
  EXPECT_EQ(unwrittenIn("float a; if (2 > 1) a = 1.; o = vec4(a);"), "");
  EXPECT_EQ(unwrittenIn("float a; switch (iFrame) { case 0: a = 1.; break; default: a = 2.; } o = vec4(a);"),
            "");
  EXPECT_EQ(unwrittenIn("float a; switch (iFrame) { case 0: a = 1.; case 1: a = 2.; } o = vec4(a);"), "a?");
}

TEST(UninitializedUses, FollowsComponents) {
  EXPECT_EQ(unwrittenIn("vec3 v; v.x = 1.; v[2] = 1.; o = v.xzxz;"), "");
  EXPECT_EQ(unwrittenIn("vec3 v; v.xz = p; o = vec4(length(v));"), "v");
  EXPECT_EQ(unwrittenIn("o.rgb = vec3(1);"), "");
  EXPECT_EQ(unwrittenIn("o.rg = p;"), "o");
  EXPECT_EQ(unwrittenIn("o += 1.;"), "o");
  EXPECT_EQ(unwrittenIn("float a[3]; a[0] = 1.; o = vec4(a[1]);"), "a");
  const char* hit = "struct Hit { float d; vec3 n; }; Hit trace() { Hit h; h.d = 1.; return h; }";
  EXPECT_EQ(unwrittenIn("o = vec4(trace().d);", hit), "");
  EXPECT_EQ(unwrittenIn("Hit k = trace(); o = k.n.xyzz;", hit), "h");
}

TEST(UninitializedUses, FollowsLoops) {
  EXPECT_EQ(unwrittenIn("o = vec4(0); for (int i; i < 3; i++) o += 1.;"), "i");
  EXPECT_EQ(unwrittenIn(
                "float d; for (int i = min(iFrame, 0); i < 9; i++) { d = p.x; if (c) break; } o = vec4(d);"),
            "");
  EXPECT_EQ(unwrittenIn("float d; for (int i = 0; i < iFrame; i++) d = p.x; o = vec4(d);"), "d?");
  EXPECT_EQ(unwrittenIn("float d; for (int i = 0; i < 9; i++) { if (c) continue; d = 1.; } o = vec4(d);"),
            "d?");
  EXPECT_EQ(unwrittenIn("float d; while (true) { d = 1.; if (c) break; } o = vec4(d);"), "");
  EXPECT_EQ(unwrittenIn("float d; do d = 1.; while (c); o = vec4(d);"), "");
  EXPECT_EQ(unwrittenIn("float a[4]; for (int i = 0; i < 4; i++) a[i] = 1.; o = vec4(a[3]);"), "");
  EXPECT_EQ(unwrittenIn("float a[4]; for (int i = 0; i < 3; i++) a[i] = 1.; o = vec4(a[3]);"), "a");
}

TEST(UninitializedUses, FollowsCalls) {
  EXPECT_EQ(unwrittenIn("float a; f(a); o = vec4(a);", "void f(out float x) { x = 1.; }"), "");
  EXPECT_EQ(unwrittenIn("float a; f(a); o = vec4(a);", "void f(inout float x) { x = 1.; }"), "");
  EXPECT_EQ(unwrittenIn("float a; f(a); o = vec4(a);", "void f(inout float x) { x++; }"), "a");
  EXPECT_EQ(unwrittenIn("float a; modf(p.x, a); o = vec4(a);"), "");
  EXPECT_EQ(
      unwrittenIn("float a = 7.; f(a, c); o = vec4(a);", "void f(out float x, bool c) { if (c) x = 1.; }"),
      "x?");
  const char* hits = "bool hits(vec2 p, out float t) { if (p.x < 0.) return false; t = 1.; return true; }";
  EXPECT_EQ(unwrittenIn("float a; o = hits(p, a) ? vec4(a) : vec4(0);", hits), "");
  EXPECT_EQ(unwrittenIn("float a; o = !hits(p, a) ? vec4(a) : vec4(0);", hits), "t?");
  const char* global = "float g; void set() { g = 1.; } float get() { return 2. * g; }";
  EXPECT_EQ(unwrittenIn("set(); o = vec4(get());", global), "");
  EXPECT_EQ(unwrittenIn("o = vec4(get()); set();", global), "g");
}

TEST(UninitializedUses, FindsPathsWithoutAReturn) {
  EXPECT_EQ(unwrittenIn("o = vec4(f(c));", "float f(bool c) { if (c) return 1.; }"), "f()");
  EXPECT_EQ(unwrittenIn("o = vec4(f(c));", "float f(bool c) { if (c) return 1.; else return 2.; }"), "");
  EXPECT_EQ(unwrittenIn("o = vec4(f(c));", "float f(bool c) { for (;;) if (c) return 1.; }"), "");
  EXPECT_EQ(unwrittenIn("o = vec4(0);", "float f(bool c) { if (c) return 1.; }"), "");
  EXPECT_EQ(unwrittenIn("o = vec4(0);", "float f(bool c) { if (c) return 1.; }", Strictness::Sound), "f()");
}

TEST(UninitializedUses, SoundModeAssumesNothing) {
  EXPECT_EQ(unwrittenIn("float a, b = a; o = vec4(0);", "", Strictness::Sound), "a");
  EXPECT_EQ(unwrittenIn("float a[4]; a[iFrame] = 1.; o = vec4(a[0]);", "", Strictness::Sound), "a");
  EXPECT_EQ(unwrittenIn("float a[99]; a[1] = 1.; o = vec4(a[0]);", "", Strictness::Sound), "a");
  EXPECT_EQ(unwrittenIn("o.rgb = vec3(1);", "", Strictness::Sound), "o");
}

/// Random statements over the variables d, e and f, with the set of written ones on each path through them.
class RandomPaths {
 public:
  explicit RandomPaths(unsigned seed) : random_(seed) {}

  std::string statement(std::set<int>& paths, int depth) {
    const int variable = static_cast<int>(random_() % 3);
    const std::string name(1, static_cast<char>('d' + variable));
    const unsigned kind = random_() % (depth == 0 ? 3 : 7);
    if (kind == 0) {
      for (const int written : paths) readUnwritten |= ~written & (1 << variable);
      return "o += " + name + ";";
    }
    if (kind < 3) {
      for (const int written : std::exchange(paths, {})) paths.insert(written | (1 << variable));
      return kind == 1 ? name + " = 1.;" : "set(" + name + ");";
    }
    std::set<int> others = paths;
    std::string text = "{" + statement(paths, depth - 1);
    if (kind < 5) return text + statement(paths, depth - 1) + "}";
    text =
        kind == 5 ? "while (c) " + text + "}" : "if (c) " + text + "} else " + statement(others, depth - 1);
    paths.merge(others);
    return text;
  }

  int readUnwritten = 0;

 private:
  std::mt19937 random_;
};

TEST(UninitializedUses, AgreesWithTryingEveryPath) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    RandomPaths random(seed);
    std::set<int> paths = {0};
    std::string body = "o = vec4(0); float d, e, f;";
    for (int i = 0; i < 4; ++i) body += random.statement(paths, 3);
    for (const Strictness rigour : {Strictness::Likely, Strictness::Sound}) {
      int found = 0;
      for (const char letter : unwrittenIn(body, "void set(out float x) { x = 1.; }", rigour))
        found |= letter >= 'd' ? 1 << (letter - 'd') : 0;
      EXPECT_EQ(found, random.readUnwritten) << body;
    }
  }
}

}  // namespace
}  // namespace mainimage::test
