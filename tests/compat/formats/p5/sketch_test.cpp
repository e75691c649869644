// tools/verify/match_p5.py compares the drawing with p5.js itself. These tests cover what happens around it.
#include <gmock/gmock.h>

#include "compat/model/script.h"
#include "compat/open_source.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Field;
using testing::HasSubstr;

// The sketch's own code starts on line 7. show() fills the canvas with a colour whose components run to 255.
constexpr const char* kSketchHead =
    R"js(const vertex = `attribute vec3 aPosition; attribute vec2 aTexCoord; varying vec2 uv;
  void main() { uv = aTexCoord; gl_Position = vec4(2. * aPosition.xy - 1., 0., 1.); }`;
const shaderOf = (head, color) => createShader(vertex, `precision highp float; varying vec2 uv; ${head} void main() { gl_FragColor = ${color}; }`);
let plain;
function fullWindow() { createCanvas(windowWidth, windowHeight, WEBGL); noStroke(); }
function show(...rgb) { shader(plain ??= shaderOf("uniform vec3 rgb;", "vec4(rgb / 255., 1.)")); plain.setUniform("rgb", rgb); rect(0, 0, 1, 1); }
)js";

class Sketches : public DrawingTest {
 protected:
  [[nodiscard]] Shader sketchOf(const std::string& code) const {
    return openSource(folder.write("sketch.js", kSketchHead + code)).pick();
  }

  [[nodiscard]] Shader drawing(const std::string& body, const std::string& globals = "") const {
    return sketchOf(globals + "\nvar setup = fullWindow;\nfunction draw() { " + body + " }");
  }

  static FrameInput frameAt(int frame) { return {.frame = frame, .seconds = frame / 60.}; }

  static Rgba colorAfter(Renderer& renderer, int first, int last, Passes passes = Passes::All) {
    for (int frame = first; frame <= last; ++frame)
      renderer.draw(frameAt(frame), frame < last ? passes : Passes::All);
    return pixelOf(imageOf(renderer));
  }

  TempFolder folder;
};

FOR_EVERY_DRIVER(Sketches);

auto diagnosticAt(const char* id, int line, const char* text) {
  return Contains(AllOf(Field(&Diagnostic::id, id),
                        Field(&Diagnostic::location, Field(&Location::line, line)),
                        Field(&Diagnostic::message, HasSubstr(text))));
}

TEST_P(Sketches, StateAdvancesOnceAFrameShownOrNotUntilARewind) {
  Renderer renderer = rendererOf(drawing("show(++count, frameCount, random(200))", "let count = 0;"));
  const Rgba ninth = colorAfter(renderer, 0, 8);
  EXPECT_EQ(ninth[0], 9);
  EXPECT_EQ(ninth[1], 9);
  renderer.draw({.frame = 8, .seconds = .14}, Passes::OnlyStateless);
  EXPECT_EQ(pixelOf(imageOf(renderer)), ninth);
  EXPECT_EQ(colorAfter(renderer, 50, 50)[0], 51);
  renderer.rewind();
  EXPECT_EQ(colorAfter(renderer, 0, 8, Passes::OnlyFeedback), ninth);
}

TEST_P(Sketches, FramesThatAreNotShownStillLeaveTheirPixels) {
  Renderer renderer = rendererOf(
      drawing(R"js(shader(plain ??= shaderOf("", "vec4(4. / 255., 0., 0., 0.)")); rect(0, 0, 1, 1);)js"));
  EXPECT_EQ(colorAfter(renderer, 0, 9, Passes::OnlyFeedback), (Rgba{40, 0, 0, 255}));
}

TEST_P(Sketches, ASketchWithoutStateIsDrawnBetweenFrames) {
  Renderer renderer = rendererOf(drawing("show(millis(), 0, 0)"));
  EXPECT_EQ(colorAfter(renderer, 0, 6)[0], 100);
  renderer.draw({.frame = 6, .seconds = .11}, Passes::OnlyStateless);
  EXPECT_EQ(pixelOf(imageOf(renderer))[0], 110);
}

TEST_P(Sketches, AnUnchangedFrameIsNotDrawnAgain) {
  Renderer renderer = rendererOf(drawing("show(0, 255, 0)"));
  EXPECT_EQ(colorAfter(renderer, 0, 1), kGreen);
  EXPECT_FALSE(renderer.draw(frameAt(2)));
}

TEST_P(Sketches, ALowFrameRateSlowsTheSketch) {
  Renderer renderer = rendererOf(drawing("frameRate(10); show(++count, frameCount, 0)", "let count = 0;"));
  EXPECT_EQ(colorAfter(renderer, 0, 30), (Rgba{6, 6, 0, 255}));
}

TEST_P(Sketches, AFixedCanvasKeepsItsAspectAndItsPixelCoordinates) {
  const Shader shader = sketchOf(R"js(function setup() { createCanvas(100, 100, WEBGL); }
function draw() { shader(plain ??= shaderOf("", "vec4(gl_FragCoord.xy / 255., 1., 1.)")); rect(0, 0, 1, 1); })js");
  EXPECT_EQ(shader.fixedSize, (std::array{100, 100}));
  EXPECT_FALSE(drawing("show(0, 0, 0)").fixedSize);
  Renderer renderer = rendererOf(shader, {4, 2});
  renderer.draw({});
  const Image image = imageOf(renderer);
  EXPECT_EQ(pixelOf(image, 0, 0), kBlack);
  EXPECT_EQ(pixelOf(image, 2, 0), (Rgba{75, 25, 255, 255}));
}

TEST_P(Sketches, AResizeCallsTheHandlerOrStartsAgain) {
  for (const bool hasHandler : {false, true}) {
    Renderer renderer = rendererOf(drawing(
        "show(width, ++count, 0)",
        hasHandler ? "let count = 0; function windowResized() { resizeCanvas(windowWidth, windowHeight); }"
                   : "let count = 0;"));
    renderer.draw({});
    renderer.resize({8, 4});
    EXPECT_EQ(colorAfter(renderer, 1, 1), (Rgba{8, hasHandler ? 2 : 1, 0, 255}));
  }
}

TEST_P(Sketches, SlidersBecomeControls) {
  const Shader named = sketchOf(
      "let level;\nfunction setup() { fullWindow();\n level = createSlider(0, 255, 7, 5); }\n"
      "function draw() { show(0, level.value(), 0) }");
  EXPECT_EQ(named.uniforms.at("level").hint.highest, 255);
  EXPECT_EQ(colorOf(named), (Rgba{0, 5, 0, 255}));
  EXPECT_EQ(colorOf(named, {.uniforms = {{"level", {255}}}}), kGreen);
  EXPECT_EQ(colorOf(named, {.uniforms = {{"rgb", {255, 0, 0}}}}), kRed);
}

TEST_P(Sketches, HandlersHearTheMouseAndTheKeys) {
  Renderer renderer =
      rendererOf(drawing("show(clickY, releases, typed)", R"(let clickY = 0, releases = 0, typed = 0;
function mousePressed() { clickY = mouseY; } function mouseReleased() { releases++; }
function keyPressed() { if (key == "a") typed = keyCode; })"));
  InteractiveInput input;
  input.mouse.press({1, 1});
  input.keyboard.press('A');
  renderer.draw(input.nextFrame(frameAt(0)));
  input.mouse.release();
  renderer.draw(input.nextFrame(frameAt(1)));
  EXPECT_EQ(pixelOf(imageOf(renderer)), (Rgba{3, 1, 'A', 255}));
}

TEST_P(Sketches, WhatIsNotReproducedIsNamedAtItsLine) {
  const Shader later = drawing("show(0, 255, 0);\n if (frameCount > 99) text('late', 0, 0);");
  EXPECT_THAT(later.notes, diagnosticAt("unsupported-drawing", 10, "text()"));
  EXPECT_EQ(colorOf(later), kGreen);
  EXPECT_THAT(drawing(R"js(shader(shaderOf("", "vec4(1)")); sphere(9);)js").faults,
              diagnosticAt("unsupported-drawing", 9, "sphere()"));
}

TEST_P(Sketches, AFailureIsNamedAtItsLine) {
  EXPECT_THAT(drawing("show(0, 0, 0); nothing();").faults, diagnosticAt("script-error", 9, "nothing"));
  EXPECT_THAT(drawing("show(0, 0, 0); createGraphics(1e5, 1e5).clear();").faults,
              diagnosticAt("script-limit", 0, "sides"));
  Renderer renderer = rendererOf(drawing("show(0, 255, 0); if (frameCount == 6) nothing();"));
  EXPECT_THROW(colorAfter(renderer, 0, 5), ShaderError);
  EXPECT_FALSE(renderer.draw(frameAt(6)));
}

TEST_P(Sketches, LoadsNoFileButShaderCode) {
  folder.write("notes.txt", "My password is swordfish.");
  EXPECT_THROW(std::ignore = drawing("throw loadStrings('notes.txt')"), InputError);
  EXPECT_THAT(drawing("loadShader('../a.vert', '../a.frag')").faults,
              diagnosticAt("script-error", 9, "a.vert"));
}

TEST_P(Sketches, WhatIsLoadedCanBeAwaitedOrChained) {
  folder.write("a.frag", "precision highp float; void main() { gl_FragColor = vec4(0, 1, 0, 1); }");
  EXPECT_EQ(colorOf(sketchOf(R"js(import p5 from "p5";
async function setup() { fullWindow(); await loadStrings("a.frag"); plain = await loadFilterShader("a.frag").then((it) => it); }
function draw() { filter(plain); })js")),
            kGreen);
}

TEST_P(Sketches, APageLoadsItsScriptsInOrder) {
  folder.write("head.js", kSketchHead);
  folder.write("main.js",
               "new p5((p) => { p.setup = async () => { await 0; fullWindow(); }; p.draw = () => show(0, "
               "green, 0); });");
  folder.write("index.html",
               R"(<script src="https://example.invalid/p5.min.js"></script><script src="./head.js"></script>
<script>const green = 255;</script><script src="main.js"></script>)");
  for (const char* name : {"index.html", "main.js"})
    EXPECT_EQ(colorOf(openSource(folder / name).pick()), kGreen) << name;
}

class SketchPorts : public Sketches {
 protected:
  void expectSameFrames(const Shader& sketch) const {
    Renderer original = rendererOf(sketch, {16, 8});
    Renderer port = rendererOf(sketch.script->withoutScript(sketch), {16, 8});
    for (int frame = 0; frame < 9; ++frame) {
      FrameInput input = frameAt(frame);
      if (frame > 2) input.mouse = {{3, 2, frame > 5 ? 3. : 0, 2}, {3, 2}, true};
      original.draw(input);
      port.draw(input);
      const Image expected = imageOf(original);
      const Image actual = imageOf(port);
      for (std::size_t i = 0; i < expected.texels.size(); ++i)
        ASSERT_NEAR(actual.texels[i], expected.texels[i], 1) << "frame " << frame << ", byte " << i;
    }
  }
};

INSTANTIATE_TEST_SUITE_P(, SketchPorts,
                         testing::Values(Driver{"Core", gl::ApiChoice::Core, Stage::Fragment}));

TEST_P(SketchPorts, FollowArithmeticConditionsAndCounters) {
  expectSameFrames(drawing(R"(t += deltaTime / 2; n = n + 3; let level = 10;
if (mouseIsPressed) level = 200; else if (frameCount > 2 && width > height) level *= 3;
show(t + n++, level - -(mouseY ** 2) / 2, 100 + 90 * createVector(1, 2).rotate(millis() / 50).normalize().x);)",
                           "let t = 0, n = 1;"));
}

TEST_P(SketchPorts, KeepTheCanvasItsBackgroundAndItsTransforms) {
  expectSameFrames(sketchOf(R"js(function setup() { createCanvas(80, 80, WEBGL); noStroke();
  plain = createShader(`attribute vec3 aPosition; uniform mat4 uModelViewProjectionMatrix;
    void main() { gl_Position = uModelViewProjectionMatrix * vec4(aPosition, 1.); }`,
    "precision highp float; void main() { gl_FragColor = vec4(gl_FragCoord.xy / 80., 0., 1.); }"); }
function draw() { background(0, 0, 200); shader(plain); translate(10 * frameCount - 60, 0); rect(0, 0, 30, 20); })js"));
}

TEST_P(SketchPorts, TurnLayersIntoBuffers) {
  expectSameFrames(sketchOf(R"js(let a, b, layer, step, copy;
function setup() { fullWindow(); a = createFramebuffer(); b = createFramebuffer(); layer = createGraphics(width, height, WEBGL);
  step = shaderOf("uniform sampler2D last;", "vec4(texture2D(last, uv).rg + .1 * uv, 0., 1.)");
  copy = shaderOf("uniform sampler2D last;", "vec4(texture2D(last, uv).rgb, 1.)"); }
function draw() { [a, b] = [b, a];
  a.draw(() => { shader(step); step.setUniform("last", b); rect(0, 0, 1, 1); });
  layer.shader(copy); copy.setUniform("last", a); layer.rect(0, 0, 1, 1);
  resetShader(); image(layer, -width / 2, -height / 2); })js"));
}

TEST_P(SketchPorts, NameTheUniformThatOnlyAScriptCanCompute) {
  const Shader sketch = drawing("x = lerp(x, mouseX, .1); show(x, 0, 0)", "let x = 0;");
  EXPECT_THAT([&] { std::ignore = sketch.script->withoutScript(sketch); },
              testing::ThrowsMessage<InputError>(HasSubstr("uniform rgb")));
}

}  // namespace
}  // namespace mainimage::test
