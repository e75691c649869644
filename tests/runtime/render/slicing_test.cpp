#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "runtime/render/slice_planner.h"
#include "tests/support/drawing.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

using namespace std::chrono_literals;
using Seconds = SlicePlanner::Seconds;

/// Drives a SlicePlanner with made-up times, so that no test rests on a real clock.
struct SimulatedDevice {
  struct Frame {
    std::vector<int> drawCounts;  // One for each block.
    std::vector<Seconds> slices;
    Seconds total{};
    bool wasTimed = false;

    [[nodiscard]] Seconds longest() const { return std::ranges::max(slices); }
  };

  Slicing mode = Slicing::Fine;
  int parallelBlocks = 2;
  gl::TextureLayout layout{{960, 540}};
  SlicePlanner planner;
  std::chrono::steady_clock::time_point now;

  Frame draw(const std::function<Seconds(int x, int y)>& blockTime, bool hasLoops = true) {
    const Size blocks = {(layout.size.width + 7) / 8, (layout.size.height + 7) / 8};
    Frame frame{std::vector<int>(blocks.area() * layout.faceCount())};
    for (planner.startPass(layout, mode, parallelBlocks < 100, hasLoops ? 1e6 : 1, now);
         planner.isInPass();) {
      const SlicePlanner::Slice slice = planner.next();
      Seconds sum{};
      Seconds slowest{};
      for (const gl::Tiles& tiles : slice.tiles) {
        tiles.forEach(layout.size, [&](int left, int bottom, Size size) {
          for (int y = bottom; y < bottom + size.height; y += 8) {
            for (int x = left; x < left + size.width; x += 8) {
              ++frame.drawCounts.at((tiles.face * blocks.height + y / 8) * blocks.width + x / 8);
              sum += blockTime(x, y);
              slowest = std::max(slowest, blockTime(x, y));
            }
          }
        });
      }
      const Seconds time = frame.slices.emplace_back(30us + std::max(sum / parallelBlocks, slowest));
      frame.total += time;
      frame.wasTimed |= slice.isTimed;
      if (slice.isTimed) planner.record(time);
    }
    now += std::chrono::duration_cast<std::chrono::nanoseconds>(frame.total);
    return frame;
  }
};

auto everywhere(Seconds time) {
  return [time](int, int) { return time; };
}

TEST(SlicePlanner, DrawsEveryBlockExactlyOnceWhateverTheTimes) {
  std::mt19937 random(1);
  const auto upTo = [&](unsigned limit) { return static_cast<int>(random() % limit) + 1; };
  for (int attempt = 0; attempt < 60; ++attempt) {
    SimulatedDevice device{attempt % 3 == 0 ? Slicing::Coarse : Slicing::Fine, attempt % 2 == 0 ? 2 : 1000};
    device.layout = {
        {upTo(500), upTo(300)}, PixelFormat::Rgba8, attempt % 5 == 0 ? SamplerType::Cube : SamplerType::Flat};
    for (int frame = 0; frame < 3; ++frame) {
      const Seconds scale = 1us * (1 << upTo(14));
      const auto counts = device.draw([&](int, int) { return scale * upTo(100) / 50; }, false).drawCounts;
      ASSERT_EQ(std::ranges::count(counts, 1), std::ssize(counts)) << "attempt " << attempt;
    }
  }
}

TEST(SlicePlanner, AFastPassSoonBecomesOneDraw) {
  for (const Slicing mode : {Slicing::Fine, Slicing::Coarse}) {
    SimulatedDevice device{mode};
    for (int frame = 0; frame < 3; ++frame) device.draw(everywhere(2us), false);
    const SimulatedDevice::Frame frame = device.draw(everywhere(2us), false);
    EXPECT_EQ(frame.slices.size(), 1);
    EXPECT_EQ(frame.wasTimed, mode == Slicing::Fine);
    EXPECT_LT(device.draw(everywhere(2us)).total, 1.03 * frame.total) << "the probes";
  }
}

TEST(SlicePlanner, OneDelayedProbeDoesNotCutAFastPass) {
  SimulatedDevice device;
  for (int frame = 0; frame < 4; ++frame) device.draw(everywhere(1us));
  const std::size_t usualSlices = device.draw(everywhere(1us)).slices.size();
  int calls = 0;
  EXPECT_EQ(device.draw([&](int, int) { return calls++ < 2 ? Seconds(3ms) : 1us; }).slices.size(),
            usualSlices + 1);
}

TEST(SlicePlanner, KeepsToTheBudgetOnTheFirstFrameAndAfterASuddenSlowdown) {
  const std::vector<std::function<Seconds(int, int)>> slowImages = {
      everywhere(5ms), [](int, int y) { return y > 400 ? Seconds(5ms) : 1us; },
      [](int x, int y) { return std::hypot(x - 300, y - 300) < 120 ? Seconds(5ms) : 1us; }};
  for (const auto& slow : slowImages) {
    SimulatedDevice device;
    EXPECT_LT(device.draw(slow).longest(), 100ms);
    for (int frame = 0; frame < 9; ++frame) device.draw(everywhere(1us));
    EXPECT_LT(device.draw(slow).longest(), 100ms);
  }
}

TEST(SlicePlanner, KeepsAGpuBusyEvenIfOnePixelIsOverTheBudget) {
  SimulatedDevice device{.parallelBlocks = 1000};
  const Seconds unsliced = 60ms * 120 * 68 / 1000;
  for (int frame = 0; frame < 3; ++frame) device.draw(everywhere(60ms));
  const SimulatedDevice::Frame frame = device.draw(everywhere(60ms));
  EXPECT_LT(frame.longest(), 200ms);
  EXPECT_LT(frame.total, 1.5 * unsliced);
}

TEST(SlicePlanner, CoarseSlicingResumesAfterASlowFrame) {
  SimulatedDevice device{Slicing::Coarse, 1000};
  EXPECT_LT(device.draw(everywhere(100ms)).longest(), 300ms);
  for (int frame = 0; frame < 3; ++frame) device.draw(everywhere(1ms));
  device.draw(everywhere(100ms));
  EXPECT_LT(device.draw(everywhere(100ms)).longest(), 300ms);
}

class SlicedRenderer : public DrawingTest {
 protected:
  static constexpr Size kSize = {203, 117};

  /// It has feedback, discards, derivatives, mipmaps and loops whose length varies between neighbours.
  static Shader multiPassShader() {
    Shader shader;
    shader.passes = {
        bufferPass(
            'A',
            "if (int(p.x + p.y) % 7 == iFrame) discard; o = texture(iChannel0, p / iResolution.xy + .01);"
            "for (int i = 0; i < int(p.x * p.y) % 9; ++i) o += sin(o.yzwx + p.xyyx);",
            {bufferChannel('A', {Filter::Linear})}),
        bufferPass(
            'B',
            "vec4 a = texture(iChannel0, p * p / 3000.); for (int i = 0; i < int(p.x) % 3; ++i) a = cos(a);"
            "o = vec4(dFdx(a.r), dFdy(a.g), fwidth(a.b), a.a);",
            {bufferChannel('A', {Filter::Mipmap})}),
        imagePass("if (int(p.y) % 3 == iFrame) discard; o = fract(texelFetch(iChannel0, ivec2(p), 0) * 9.);",
                  {bufferChannel('B')})};
    return shader;
  }

  /// Draws one slice at a time, with other drawing in between, as a window does.
  static int drawInSlices(Renderer& renderer, const FrameInput& input) {
    const gl::Texture other(gl::TextureLayout{.size = {2, 2}});
    int slices = 1;
    for (; renderer.drawUntil({}, input) == FrameState::Unfinished; ++slices) {
      renderer.canvas().clear(other);
      renderer.canvas().bind(0, other);
      glUseProgram(0);
    }
    return slices;
  }

  static std::vector<std::uint32_t> bitsOf(Renderer& renderer, int target) {
    const std::vector<float> values = renderer.canvas().readFloats(renderer.contentsOf(target));
    std::vector<std::uint32_t> bits(values.size());
    std::memcpy(bits.data(), values.data(), values.size() * sizeof(float));
    return bits;
  }

  static void expectSameContents(Renderer& first, Renderer& second) {
    for (const int buffer : {0, 1}) EXPECT_TRUE(bitsOf(first, buffer) == bitsOf(second, buffer)) << buffer;
    EXPECT_TRUE(first.canvas().readBytes(first.image()) == second.canvas().readBytes(second.image()));
  }
};

TEST_P(SlicedRenderer, DrawsTheSameBitsAsWholePasses) {
  const auto shader = compile(multiPassShader());
  for (const Slicing mode : {Slicing::Fine, Slicing::Coarse}) {
    Renderer whole(shader, kSize, Slicing::Off);
    Renderer sliced(shader, kSize, mode);
    for (int frame = 0; frame < 4; ++frame) {
      // This forgets the timings, so that a later frame is cut into small slices too.
      if (frame == 2) sliced.replace(shader);
      whole.draw({.frame = frame});
      EXPECT_GE(drawInSlices(sliced, {.frame = frame}), frame % 2 == 0 ? 6 : 1);
      expectSameContents(whole, sliced);
    }
  }
}

TEST_P(SlicedRenderer, DrawsTheSameCubemap) {
  Shader shader;
  shader.passes = {
      {PassKind::Cubemap,
       0,
       {{"Cube A",
         "void mainCubemap(out vec4 o, vec2 p, vec3 origin, vec3 ray) { o = vec4(ray, p.x - p.y); }"}}},
      imagePass("o = texture(iChannel0, vec3(p, 1));", {{{ChannelKind::CubeBuffer}}})};
  const auto compiled = compile(shader);
  Renderer whole(compiled, {2, 2}, Slicing::Off);
  Renderer sliced(compiled, {2, 2}, Slicing::Fine);
  whole.draw({});
  EXPECT_GT(drawInSlices(sliced, {}), 6);
  for (int face = 0; face < 6; ++face) {
    const auto floatsOf = [&](Renderer& renderer) {
      return renderer.canvas().readFloats(renderer.contentsOf(kCubeTarget), face);
    };
    const std::vector<float> expected = floatsOf(whole);
    EXPECT_EQ(std::memcmp(expected.data(), floatsOf(sliced).data(), expected.size() * sizeof(float)), 0)
        << face;
  }
}

TEST_P(SlicedRenderer, AnUnfinishedFrameIsInvisibleAndCancellingItLeavesNoTrace) {
  Shader shader;
  shader.passes = {bufferPass('A', "o = texelFetch(iChannel0, ivec2(p), 0) + 1.;", {bufferChannel('A')}),
                   bufferPass('B', "o = texelFetch(iChannel0, ivec2(p), 0) * 2.;", {bufferChannel('A')}),
                   imagePass("o = texelFetch(iChannel0, ivec2(p), 0) / 255.;", {bufferChannel('B')})};
  const auto compiled = compile(shader);
  Renderer whole(compiled, kSize, Slicing::Off);
  Renderer sliced(compiled, kSize, Slicing::Fine);
  whole.draw({});
  sliced.draw({});
  sliced.replace(compiled);
  while (sliced.progress() < 0.7) ASSERT_EQ(sliced.drawUntil({}, {}), FrameState::Unfinished);
  EXPECT_TRUE(whole.canvas().readBytes(whole.image()) == sliced.canvas().readBytes(sliced.image()));
  sliced.cancelFrame();
  expectSameContents(whole, sliced);
  whole.draw({});
  sliced.draw({});
  expectSameContents(whole, sliced);
}

FOR_EVERY_DRIVER(SlicedRenderer);

}  // namespace
}  // namespace mainimage::test
