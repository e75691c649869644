#include "runtime/compare/measure/scenario.h"

#include <algorithm>
#include <cmath>

#include "runtime/inspect/test_frames.h"

namespace mainimage::compare {
namespace {

// Time leaps by these many frames, which no round period divides.
constexpr std::int64_t kIdleLeap = 151;
constexpr std::int64_t kLeapToPress = 269;
constexpr std::int64_t kLeapAfterRelease = 331;
constexpr std::int64_t kLeapToSecondPress = 367;
constexpr std::int64_t kLateLeap = 641;
constexpr std::int64_t kLeastSpacing = 24;
constexpr std::int64_t kMaxSpacedFrames = 256;
constexpr int kDragFrames = 6;
constexpr auto kTriedKeys = std::to_array<int>({38, 39, 32, 'W', 'D', 13});

/// Writes the script, a frame at a time.
class Script {
 public:
  explicit Script(const Job& job) : job_(job) { mouse.move({}); }

  void add(std::int64_t framesLater, FrameRole role, std::string event = "") {
    frame_ += framesLater;
    FrameInput input = job_.input.at(frame_);
    // The pointer moves only while it is down, so hosts that follow the hover see what the site does.
    const MouseInput scripted = mouse.nextFrame();
    if (scripted.hover != Point() || !input.mouse.hasHovered) input.mouse = scripted;
    input.keyboard = keyboard.nextFrame();
    moments.push_back({std::move(input), role, std::move(event)});
  }

  [[nodiscard]] Point at(double x, double y) const {
    return {std::floor(x * job_.size.width), std::floor(y * job_.size.height)};
  }

  Mouse mouse;
  Keyboard keyboard;
  std::vector<ScenarioFrame> moments;

 private:
  const Job& job_;
  std::int64_t frame_ = -1;
};

std::vector<ScenarioFrame> scriptedMoments(const Job& job) {
  Script script(job);
  const std::int64_t spacing = std::max(kLeastSpacing, job.frameCount / kMaxSpacedFrames);
  for (std::int64_t frame = 0; frame < job.frameCount; ++frame) {
    const bool isKey = frame <= 1 || frame == job.frameCount / 4 || frame == job.frameCount - 1;
    script.add(1, isKey ? FrameRole::Key : frame % spacing == 0 ? FrameRole::Compared : FrameRole::Feedback);
  }
  script.add(kIdleLeap, FrameRole::Key);

  script.mouse.press(script.at(0.31, 0.72));
  script.add(kLeapToPress, FrameRole::Key, "press");
  for (const int key : kTriedKeys) script.keyboard.press(key);
  for (int step = 1; step <= kDragFrames; ++step) {
    script.mouse.move(script.at(0.31 + 0.37 * step / kDragFrames, 0.72 - 0.49 * step / kDragFrames));
    script.add(1, step == kDragFrames ? FrameRole::Key : FrameRole::Feedback, "drag, keys down");
  }
  script.mouse.release();
  for (const int key : kTriedKeys) script.keyboard.release(key);
  script.add(1, FrameRole::Key, "release");

  script.add(kLeapAfterRelease, FrameRole::Compared);

  script.mouse.press(script.at(0.83, 0.64));
  script.add(kLeapToSecondPress, FrameRole::Feedback, "press");
  script.add(1, FrameRole::Key, "hold");
  script.mouse.release();
  script.add(kLateLeap, FrameRole::Compared, "release");
  script.add(kLateLeap, FrameRole::Compared);
  script.add(kLateLeap, FrameRole::Compared);
  script.add(kLateLeap, FrameRole::Key);
  return script.moments;
}

bool drawsCube(const CompiledShader& shader) {
  return std::ranges::count(shader.plan.steps, kCubeTarget, &Step::target) > 0;
}

}  // namespace

Scenario scriptedScenario(const Job& job, const CompiledShader& original, const CompiledShader& port) {
  Scenario scenario{job.size, scriptedMoments(job)};
  // One frame of Cube A is as much work as 260 of the usual picture.
  if (drawsCube(original) || drawsCube(port))
    std::erase_if(scenario.moments,
                  [](const ScenarioFrame& moment) { return moment.role != FrameRole::Key; });
  std::set<LiveSource> sources = original.liveSources();
  sources.merge(port.liveSources());
  for (ScenarioFrame& moment : scenario.moments) {
    for (const LiveSource& source : sources)
      moment.input.live[source] = testPattern(source.kind, moment.input.seconds);
  }
  return scenario;
}

void startAfresh(Renderer& renderer) {
  renderer.rewind();
  renderer.canvas().clear(renderer.image(), {0, 0, 0, 1});
}

Image pictureOf(Renderer& renderer) {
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
