#include "tools/compare/trial.h"

#include <algorithm>
#include <cmath>

#include "runtime/inspect/tour.h"

namespace mainimage::compare {
namespace {

// Time leaps by these many frames, which no round period divides.
constexpr std::int64_t kIdleLeap = 151;
constexpr std::int64_t kLeapToPress = 269;
constexpr std::int64_t kLeapAfterRelease = 331;
constexpr std::int64_t kLeapToSecondPress = 367;
constexpr std::int64_t kLateLeap = 641;
constexpr std::int64_t kLeastSpacing = 24;
constexpr std::int64_t kMostSpacedFrames = 256;
constexpr int kDragFrames = 6;
constexpr auto kTriedKeys = std::to_array<int>({38, 39, 32, 'W', 'D', 13});

/// Writes the script, a frame at a time.
class Script {
 public:
  explicit Script(const Job& job) : job_(job) { mouse.move({}); }

  void add(std::int64_t framesLater, Attention attention, std::string happening = "") {
    frame_ += framesLater;
    FrameInput input = job_.inputOf(frame_);
    // The pointer moves only while it is down, so hosts that follow the hover see what the site does.
    const MouseInput scripted = mouse.nextFrame();
    if (scripted.hover != Point() || !input.mouse.hasHovered) input.mouse = scripted;
    input.keyboard = keyboard.nextFrame();
    moments.push_back({std::move(input), attention, std::move(happening)});
  }

  [[nodiscard]] Point at(double x, double y) const {
    return {std::floor(x * job_.size.width), std::floor(y * job_.size.height)};
  }

  Mouse mouse;
  Keyboard keyboard;
  std::vector<Moment> moments;

 private:
  const Job& job_;
  std::int64_t frame_ = -1;
};

std::vector<Moment> scriptedMoments(const Job& job) {
  Script script(job);
  const std::int64_t spacing = std::max(kLeastSpacing, job.frameCount / kMostSpacedFrames);
  for (std::int64_t frame = 0; frame < job.frameCount; ++frame) {
    const bool isKey = frame <= 1 || frame == job.frameCount / 4 || frame == job.frameCount - 1;
    script.add(1, isKey ? Attention::Key : frame % spacing == 0 ? Attention::Compared : Attention::Feedback);
  }
  script.add(kIdleLeap, Attention::Key);

  script.mouse.press(script.at(0.31, 0.72));
  script.add(kLeapToPress, Attention::Key, "press");
  for (const int key : kTriedKeys) script.keyboard.press(key);
  for (int step = 1; step <= kDragFrames; ++step) {
    script.mouse.move(script.at(0.31 + 0.37 * step / kDragFrames, 0.72 - 0.49 * step / kDragFrames));
    script.add(1, step == kDragFrames ? Attention::Key : Attention::Feedback, "drag, keys down");
  }
  script.mouse.release();
  for (const int key : kTriedKeys) script.keyboard.release(key);
  script.add(1, Attention::Key, "release");

  script.add(kLeapAfterRelease, Attention::Compared);

  script.mouse.press(script.at(0.83, 0.64));
  script.add(kLeapToSecondPress, Attention::Feedback, "press");
  script.add(1, Attention::Key, "hold");
  script.mouse.release();
  script.add(kLateLeap, Attention::Compared, "release");
  script.add(kLateLeap, Attention::Compared);
  script.add(kLateLeap, Attention::Compared);
  script.add(kLateLeap, Attention::Key);
  return script.moments;
}

bool drawsCube(const CompiledShader& shader) {
  return std::ranges::count(shader.plan.steps, kCubeTarget, &Step::target) > 0;
}

}  // namespace

Trial scriptedTrial(const Job& job, const CompiledShader& original, const CompiledShader& port) {
  Trial trial{job.size, scriptedMoments(job)};
  // One frame of Cube A is as much work as 260 of the usual picture.
  if (drawsCube(original) || drawsCube(port))
    std::erase_if(trial.moments, [](const Moment& moment) { return moment.attention != Attention::Key; });
  std::set<LiveSource> sources = original.liveSources();
  sources.merge(port.liveSources());
  for (Moment& moment : trial.moments) {
    for (const LiveSource& source : sources)
      moment.input.live[source] = testPattern(source.kind, moment.input.seconds);
  }
  return trial;
}

void startAfresh(Renderer& renderer) {
  renderer.rewind();
  renderer.canvas().clear(renderer.image(), {0, 0, 0, 1});
}

Picture pictureOf(Renderer& renderer) {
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
