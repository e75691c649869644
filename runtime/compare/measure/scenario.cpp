#include "runtime/compare/measure/scenario.h"

#include <algorithm>
#include <cmath>

#include "runtime/render/test_signals.h"

namespace mainimage::compare {
namespace {

// Time skips ahead by these numbers of frames. They are primes, so a periodic shader shows a new phase each
// time.
constexpr std::int64_t kIdleSkip = 151;
constexpr std::int64_t kSkipToPress = 269;
constexpr std::int64_t kSkipAfterRelease = 331;
constexpr std::int64_t kSkipToSecondPress = 367;
constexpr std::int64_t kLateSkip = 641;
constexpr std::int64_t kMinSpacing = 24;
constexpr std::int64_t kMaxSpacedFrames = 256;
constexpr std::int64_t kMaxPrerollFrames = 100'000;
constexpr int kDragFrames = 6;
constexpr auto kTestedKeys = std::to_array<int>({38, 39, 32, 'W', 'D', 13});

std::vector<ScenarioFrame> scriptedFrames(const Job& job, bool originalSeesPointer) {
  SimulatedInput simulated(job.size, originalSeesPointer);
  std::vector<ScenarioFrame> frames;
  std::int64_t latest = -1;
  const auto add = [&](std::int64_t framesLater, FrameRole role, std::string event = "") {
    frames.push_back({simulated.addTo(job.input.at(latest += framesLater)), role, std::move(event)});
  };
  const std::int64_t spacing = std::max(kMinSpacing, job.frameCount / kMaxSpacedFrames);
  for (std::int64_t frame = 0; frame < job.frameCount; ++frame) {
    const bool isKey = frame <= 1 || frame == job.frameCount / 4 || frame == job.frameCount - 1;
    add(1, isKey ? FrameRole::Key : frame % spacing == 0 ? FrameRole::Compared : FrameRole::Feedback);
  }
  add(kIdleSkip, FrameRole::Key);

  // The pointer only moves while the button is down, so hosts that track hovering see the same position as
  // Shadertoy.
  simulated.mouse.press(simulated.at({0.31, 0.72}));
  add(kSkipToPress, FrameRole::Key, "press");
  for (const int key : kTestedKeys) simulated.keyboard.press(key);
  for (int step = 1; step <= kDragFrames; ++step) {
    simulated.mouse.move(simulated.at({0.31 + 0.37 * step / kDragFrames, 0.72 - 0.49 * step / kDragFrames}));
    add(1, step == kDragFrames ? FrameRole::Key : FrameRole::Feedback, "drag, keys down");
  }
  simulated.mouse.release();
  for (const int key : kTestedKeys) simulated.keyboard.release(key);
  add(1, FrameRole::Key, "release");

  add(kSkipAfterRelease, FrameRole::Compared);

  simulated.mouse.press(simulated.at({0.83, 0.64}));
  add(kSkipToSecondPress, FrameRole::Feedback, "press");
  add(1, FrameRole::Key, "hold");
  simulated.mouse.release();
  add(kLateSkip, FrameRole::Compared, "release");
  add(kLateSkip, FrameRole::Compared);
  add(kLateSkip, FrameRole::Compared);
  add(kLateSkip, FrameRole::Key);
  return frames;
}

bool drawsCube(const CompiledShader& shader) {
  return std::ranges::count(shader.plan.steps, kCubeTarget, &Step::target) > 0;
}

}  // namespace

Point SimulatedInput::at(Point fractions) const {
  return {std::floor(fractions.x * size_.width), std::floor(fractions.y * size_.height)};
}

FrameInput SimulatedInput::addTo(FrameInput input) {
  const MouseInput moved = mouse.nextFrame();
  if (moved.hover != Point() || !input.mouse.hasHovered) input.mouse = moved;
  input.keyboard = keyboard.nextFrame();
  return input;
}

void addTestSignals(Scenario& scenario, const CompiledShader& original, const CompiledShader& port) {
  std::set<LiveSource> sources = original.liveSources();
  sources.merge(port.liveSources());
  for (ScenarioFrame& frame : scenario.frames) {
    for (const LiveSource& source : sources)
      frame.input.live[source] = testSignal(source.kind, frame.input.seconds, boundSignalOf(source).value());
  }
}

std::size_t prependPreroll(std::vector<ScenarioFrame>& frames, const Job& job, bool hasFeedback) {
  const std::int64_t count = -job.input.earliestFrame(hasFeedback);
  if (count > kMaxPrerollFrames)
    throw InputError("bad-length",
                     "Too many frames of feedback lie before --start. Shorten them with --preroll.");
  frames.insert(frames.begin(), count, {});
  for (std::int64_t i = 0; i < count; ++i) frames[i].input = job.input.at(i - count);
  return count;
}

Scenario scriptedScenario(const Job& job, const CompiledShader& original, const CompiledShader& port) {
  Scenario scenario{job.size, scriptedFrames(job, original.uses(UniformSemantic::Pointer)), kShaderTolerance};
  // One frame of Cube A costs as much as 260 frames at the default size.
  if (drawsCube(original) || drawsCube(port))
    std::erase_if(scenario.frames, [](const ScenarioFrame& frame) { return frame.role != FrameRole::Key; });
  if (original.plan.hasFeedback() || port.plan.hasFeedback()) prependPreroll(scenario.frames, job, true);
  addTestSignals(scenario, original, port);
  return scenario;
}

void resetRenderer(Renderer& renderer) {
  renderer.rewind();
  renderer.canvas().clear(renderer.image(), {0, 0, 0, 1});
}

Image readImage(Renderer& renderer) {
  return {.size = renderer.size(), .texels = renderer.canvas().readBytes(renderer.image())};
}

Side compileSide(const gl::Device& device, const Shader& shader, CompileOptions options,
                 const glsl::Guarantees& guarantees) {
  CompileOptions withHost = options;
  if (guarantees != glsl::Guarantees()) {
    withHost.translator = [=](const Shader& whole, const Pass& pass) {
      return translate(whole, pass, {guarantees});
    };
  }
  return {compileShader(device, shader, withHost), std::move(options)};
}

}  // namespace mainimage::compare
