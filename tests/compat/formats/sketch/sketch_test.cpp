#include "compat/formats/sketch/sketch.h"

#include <gmock/gmock.h>

#include <random>

namespace mainimage::p5 {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::IsEmpty;

/// What the script gives the uniform "u" in frame 9, after 2 s, at 200 by 100, with the pointer at (50, 75)
/// from below.
std::vector<double> uniformOf(const std::string& script) {
  std::vector<double> numbers;
  Sketch sketch = readSketch(script);
  for (const Formula& formula : sketch.uniforms["u"].numbers)
    numbers.push_back(formula.evaluate({200, 100, 2, .25, 9, 50, 75, 1, 0}));
  return numbers;
}

std::vector<double> uniformDrawn(const std::string& value, const std::string& before = "",
                                 const std::string& globals = "") {
  return uniformOf(globals + "\nfunction draw() {\n" + before + "\ns.setUniform('u', " + value + ")\n}");
}

TEST(Sketch, EvaluatesArithmetic) {
  EXPECT_THAT(uniformDrawn("[width, height, frameCount, millis() / 1000.0, mouseX, mouseY]"),
              ElementsAre(200, 100, 10, 2, 50, 25));
  EXPECT_THAT(
      uniformDrawn("[map(mouseY, 0, height, 1, 0), -2 * 3 ** 2, 7 % 4, Math.max(width, 1) * pixelDensity()]"),
      ElementsAre(.75, -18, 3, 200));
  EXPECT_THAT(uniformDrawn("sin(90)", "angleMode(DEGREES)"), ElementsAre(1));
  EXPECT_THAT(uniformDrawn("half(w)", "const w = width", "function half(x) { return x / 2 }"),
              ElementsAre(100));
}

TEST(Sketch, FollowsConditionsLoopsAndLists) {
  EXPECT_THAT(
      uniformDrawn("[a, mouseIsPressed ? 5 : 6]", "let a = 1; if (frameCount > 5) a = 2; else { a = 3 }"),
      ElementsAre(2, 6));
  EXPECT_THAT(
      uniformDrawn("a", "let a = []; for (let i = 0; i < N; i++) a.push(i * frameCount)", "const N = 3"),
      ElementsAre(0, 10, 20));
  EXPECT_THAT(
      uniformDrawn("all.map(p => [p.x, p.y]).flat()", "", "let all = [createVector(1, 2), {x: 3, y: 4}]"),
      ElementsAre(1, 2, 3, 4));
}

TEST(Sketch, CountersBecomeFunctionsOfTheFrame) {
  EXPECT_THAT(uniformDrawn("t", "t += 0.5", "let t = 1"), ElementsAre(6));
  EXPECT_THAT(uniformOf("var t = 0; function draw() { s.setUniform('u', t); t = t + 2 }"), ElementsAre(18));
  EXPECT_THAT(uniformDrawn("t", "t += deltaTime / 1000", "let t = 0"), ElementsAre(DoubleEq(2)));
}

TEST(Sketch, RunsOnlyTheBranchThatIsTaken) {
  EXPECT_THAT(uniformDrawn("a", "let a = 1; frameCount > 5 ? a = 2 : a = 3"), ElementsAre(2));
  EXPECT_THAT(uniformDrawn("a", "let a = 1; mouseIsPressed && (a = 2); frameCount || (a = 3)"),
              ElementsAre(1));
  EXPECT_THAT(uniformDrawn("a", "let a = 1; const f = () => mouseIsPressed && (a = 9); f()"), ElementsAre(1));
  EXPECT_THAT(uniformDrawn("a", "let a = 1; let z = mouseIsPressed ? a++ : 0"), ElementsAre(1));
  EXPECT_THAT(uniformDrawn("f(4)", "", "const f = n => n < 2 ? 1 : n * f(n - 1)"), ElementsAre(24));
  EXPECT_THAT(uniformOf("s = createShader(v, f); s && s.setUniform('u', 7)"), ElementsAre(7));
}

TEST(Sketch, APostfixIncrementGivesTheOldValue) {
  EXPECT_THAT(uniformDrawn("t++", "", "let t = 0"), ElementsAre(9));
  EXPECT_THAT(uniformDrawn("a", "let a = [], i = 0; a[i++] = 5; a[i++] = 6"), ElementsAre(5, 6));
}

TEST(Sketch, ALineMayEndInACarriageReturn) {
  EXPECT_THAT(uniformOf("// Two.\rlet a = 2\rs.setUniform('u', a)"), ElementsAre(2));
}

TEST(Sketch, ASquaresFourthNumberIsNoHeight) {
  EXPECT_EQ(readSketch("shader(s); square(0, 0, 8, 2)").shape.arguments.at(3).constant(), 8.);
}

TEST(Sketch, DoesNotGuessWhatItCannotKnow) {
  EXPECT_THAT(uniformDrawn("random(3)"), IsEmpty());
  EXPECT_THAT(uniformDrawn("t", "t++; if (t > 50) t = 0", "let t = 0"), IsEmpty());
  EXPECT_THAT(uniformDrawn("x", "x = lerp(x, mouseX, .1)", "let x = 0"), IsEmpty());
  EXPECT_THAT(uniformDrawn("trail", "trail.push(mouseX)", "let trail = []"), IsEmpty());
  EXPECT_THAT(uniformDrawn("p.x", "p.x += 1", "let p = {x: 0}"), IsEmpty());
  EXPECT_THAT(uniformDrawn("a", "let a = 1\na = 2  3"), IsEmpty());
}

TEST(Sketch, ReadsInstanceModeAndSkipsUnrelatedCode) {
  EXPECT_THAT(uniformOf("class A { b() { c = /x/ } }\nnew p5(p => { p.draw = function() { "
                        "s.setUniform(\"u\", [p.width, p.millis()]); }; });"),
              ElementsAre(200, 2000));
  const Sketch two = readSketch(
      "a = loadShader('v', 'a.frag'); b = loadShader('v', 'b.frag'); a.setUniform('x', 1); b.setUniform('y', "
      "1)",
      "b.frag");
  EXPECT_THAT(two.uniforms, ElementsAre(testing::Key("y")));
}

TEST(Sketch, EndsOnAnyScript) {
  EXPECT_THAT(uniformDrawn("1", "while (true) {}"), IsEmpty());
  EXPECT_THAT(uniformDrawn("f()", "", "function f() { return f() }"), IsEmpty());
  EXPECT_THAT(uniformDrawn("x", "let x = width; for (let i = 0; i < 99; i++) x = x * x"), IsEmpty());
  EXPECT_THAT(uniformDrawn(std::string(50000, '[')), IsEmpty());
  std::string longStatement;
  for (int i = 0; i < 50000; ++i) longStatement += "a,\n";
  EXPECT_THAT(uniformOf(longStatement + "@\ns.setUniform('u', 7)"), ElementsAre(7));
  const std::vector<std::string> words = {
      "(",  ")",   "{",  "}",   "[",  "]",        "=>",     "=",   "+", "a", "a.push", "1",     ",",   ";",
      "\n", "...", "if", "for", "of", "function", "return", "let", "?", ":", ".",      "width", "map", "'"};
  std::mt19937 random(6);
  for (int round = 0; round < 2000; ++round) {
    std::string script = "s.setUniform('u', 7);\n";
    for (int i = 0; i < 25; ++i) script += words[random() % words.size()] + ' ';
    ASSERT_THAT(uniformOf(script), ElementsAre(7)) << script;
  }
}

}  // namespace
}  // namespace mainimage::p5
