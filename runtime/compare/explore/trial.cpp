#include "runtime/compare/explore/trial.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace mainimage::compare {
namespace {

constexpr int kWarmUpFrames = 12;  // Many shaders initialise their buffers while iFrame is below 10.
constexpr int kHeldFeedbackFrames = 8;
constexpr int kResponseFrames = 3;  // A change may need a frame to pass through each buffer.

bool pressesAnything(const Setting& setting) {
  return setting.press || !setting.keys.empty();
}

int heldFramesOf(const Setting& setting, const Trial& trial, const InputSpace& space) {
  const int least = !pressesAnything(setting)             ? 1
                    : space.hasFeedback && !trial.isBrief ? kHeldFeedbackFrames
                                                          : 2;
  return trial.isBrief ? least : std::max(setting.frames, least);
}

int releasedFramesOf(const Setting& setting, const Trial& trial, const InputSpace& space) {
  return !pressesAnything(setting) ? 0 : space.hasFeedback && !trial.isBrief ? kResponseFrames : 1;
}

class TrialPlayer {
 public:
  TrialPlayer(const Trial& trial, const InputSpace& space)
      : trial_(trial),
        space_(space),
        simulated_(trial.size, space.originalSeesPointer),
        clock_{.framesPerSecond = trial.frameRate, .mouse = space.job.input.mouse} {
    result.scenario.size = trial.size;
    result.scenario.tolerance = kShaderTolerance;
  }

  void play(std::size_t index) {
    const Setting& setting = trial_.settings[index];
    setting_ = index;
    clock_.uniforms = setting.uniforms;
    clock_.uniforms.merge(UniformValues(space_.job.input.uniforms));
    if (result.scenario.frames.empty()) {
      clock_.startDate = setting.date;
      addFrames(leadInFramesOf(trial_, space_), "");
    }
    if (!space_.hasFeedback) simulated_ = SimulatedInput(trial_.size, space_.originalSeesPointer);
    if (!space_.hasFeedback || setting.seconds > clock_.secondsAt(next_)) {
      clock_.startSeconds = setting.seconds;
      next_ = 0;
    }
    clock_.startDate = setting.date + LocalDate::duration(std::floor(clock_.startSeconds));
    if (setting.hover) simulated_.mouse.move(simulated_.at(*setting.hover));
    for (int press = 0; press < setting.presses; ++press) pressAndRelease(setting);
  }

  TrialScenario result;

 private:
  void pressAndRelease(const Setting& setting) {
    std::string event = setting.press ? "drag" : setting.hover ? "hover" : "";
    if (!setting.keys.empty())
      event += fmt::format("{}key {}", event.empty() ? "" : ", ", fmt::join(setting.keys, " "));
    if (setting.press) simulated_.mouse.press(simulated_.at(*setting.press));
    for (const int key : setting.keys) simulated_.keyboard.press(key);
    const int held = heldFramesOf(setting, trial_, space_);
    for (int frame = 0; frame < held; ++frame) {
      if (setting.press && setting.dragTo) {
        const double done = frame / (held - 1.0);
        simulated_.mouse.move(simulated_.at({std::lerp(setting.press->x, setting.dragTo->x, done),
                                             std::lerp(setting.press->y, setting.dragTo->y, done)}));
      }
      addFrames(1, event);
    }
    if (setting.press) simulated_.mouse.release();
    for (const int key : setting.keys) simulated_.keyboard.release(key);
    addFrames(releasedFramesOf(setting, trial_, space_), "release");
  }

  void addFrames(int count, const std::string& event) {
    for (int i = 0; i < count; ++i) {
      result.scenario.frames.push_back({simulated_.addTo(clock_.at(next_++)), FrameRole::Key, event});
      // A script would have to run every frame that iFrame skips.
      if (space_.hasScript) result.scenario.frames.back().input.frame = std::ssize(result.settingOfFrame);
      result.settingOfFrame.push_back(setting_);
    }
  }

  const Trial& trial_;
  const InputSpace& space_;
  SimulatedInput simulated_;
  ScriptedInput clock_;
  std::int64_t next_ = 0;  // This counts the frames since the clock last skipped.
  std::size_t setting_ = 0;
};

}  // namespace

TrialScenario scenarioOf(const Trial& trial, const InputSpace& space) {
  TrialPlayer player(trial, space);
  for (std::size_t index = 0; index < trial.settings.size(); ++index) player.play(index);
  return std::move(player.result);
}

int leadInFramesOf(const Trial& trial, const InputSpace& space) {
  return !space.hasFeedback ? 0 : trial.isBrief ? 1 : kWarmUpFrames;
}

int frameCountOf(const Setting& setting, const Trial& trial, const InputSpace& space) {
  return setting.presses * (heldFramesOf(setting, trial, space) + releasedFramesOf(setting, trial, space));
}

}  // namespace mainimage::compare
