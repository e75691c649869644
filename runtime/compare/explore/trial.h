// A trial describes one run of both shaders, independently of its size.
#pragma once

#include <optional>
#include <vector>

#include "runtime/compare/explore/input_space.h"
#include "runtime/compare/measure/scenario.h"

namespace mainimage::compare {

/// The inputs of a few consecutive frames. Keys and the mouse button are released afterwards.
struct Setting {
  double seconds = 0;  // With feedback, time only skips forwards, and an earlier time means the next frame.
  LocalDate date;      // This is the date at iTime 0, in whole seconds.
  /// Positions are fractions of the image's size.
  std::optional<Point> press;
  std::optional<Point> dragTo;
  std::optional<Point> hover;
  std::vector<int> keys;
  int presses = 1;  // A second press sets a key's toggle back.
  UniformValues uniforms;
  int frames = 1;  // This is a minimum, since a press takes several frames.
};

/// Without feedback, the settings are independent. With feedback, they follow each other from empty buffers.
struct Trial {
  Size size;
  std::vector<Setting> settings;
  double frameRate = 60;
  bool keepsSize = false;  // Otherwise, the size is reduced for an expensive shader.
  bool isBrief = false;    // Feedback gets hardly any frames to settle and to respond.
};

struct TrialScenario {
  Scenario scenario;                        // Every frame is a key frame.
  std::vector<std::size_t> settingOfFrame;  // These are indices into Trial::settings.
};

/// The frames have no live inputs yet. See addTestSignals().
[[nodiscard]] TrialScenario scenarioOf(const Trial& trial, const InputSpace& space);

/// These count the frames that a trial has besides those of its settings, and those of one setting.
[[nodiscard]] int leadInFramesOf(const Trial& trial, const InputSpace& space);
[[nodiscard]] int frameCountOf(const Setting& setting, const Trial& trial, const InputSpace& space);

}  // namespace mainimage::compare
