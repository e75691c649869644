#include "runtime/compare/explore/input_space.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/model/script.h"
#include "runtime/compare/explore/custom_uniforms.h"
#include "runtime/compare/explore/thresholds.h"
#include "runtime/compare/measure/side_by_side.h"
#include "runtime/render/uniform_values.h"

namespace mainimage::compare {
namespace {

constexpr std::size_t kMaxThresholds = 48;  // This limit applies to each input.
constexpr double kLatestSeconds = 1e6;
constexpr double kLargestSide = 4096;

void addThreshold(std::vector<double>& values, double value, double lowest, double highest,
                  double resolution) {
  const auto isClose = [&](double known) { return std::abs(known - value) < resolution; };
  if (value >= lowest && value <= highest && values.size() < kMaxThresholds &&
      std::ranges::none_of(values, isClose))
    values.push_back(value);
}

/// Returns the time at which a uniform that grows with time or with the frame number reaches the threshold.
double secondsAtThreshold(const UniformBinding& binding, const Threshold& threshold, const Job& job) {
  const auto valueAt = [&](double seconds) {
    const ScriptedInput clock = {.startSeconds = seconds, .framesPerSecond = job.input.framesPerSecond};
    const UniformValue value = valueOf(binding, clock.at(0), {job.size, job.size});
    return threshold.component < std::ssize(value) ? value[threshold.component] : 0;
  };
  constexpr double kSpan = 1000;
  return kSpan * (threshold.value - valueAt(0)) / (valueAt(kSpan) - valueAt(0));
}

void addPointerThreshold(InputSpace& space, int axis, double value) {
  // The sign of iMouse.zw is the state of the button, and a dialect may count y from the top.
  const double distance = std::abs(value);
  addThreshold(space.pointerFractions[axis], distance, .01, 1, .01);
  addThreshold(space.pointerPixels[axis], distance, 2, kLargestSide, 1);
}

void addUniformThreshold(InputSpace& space, const UniformBinding& binding, const Threshold& threshold) {
  const auto is = [&](UniformSemantic semantic) { return dependsOn(binding, semantic); };
  const double value = threshold.value;
  const int component = threshold.component;
  const auto addSeconds = [&](double seconds) {
    addThreshold(space.seconds, seconds, std::max(space.job.input.startSeconds, 1e-3), kLatestSeconds, 1e-3);
  };
  if (is(UniformSemantic::Seconds) || is(UniformSemantic::Frame)) {
    addSeconds(secondsAtThreshold(binding, threshold, space.job));
  } else if (is(UniformSemantic::ChannelSeconds) || is(UniformSemantic::AllChannelSeconds)) {
    addSeconds(value);
  } else if (is(UniformSemantic::ShadertoyMouse) || is(UniformSemantic::Pointer)) {
    addPointerThreshold(space, component % 2, value);
  } else if (is(UniformSemantic::FrameRate) || is(UniformSemantic::SecondsSinceLastFrame)) {
    addThreshold(space.frameRates, is(UniformSemantic::FrameRate) ? value : 1 / value, 1, 900, 1);
  } else if (is(UniformSemantic::Resolution) && component < 2) {
    addThreshold(space.sides[component], value, 16, kLargestSide, 1);
  } else if (is(UniformSemantic::Date)) {
    constexpr std::array kLowest = {1970., 0., 1., 1.};
    constexpr std::array kHighest = {2200., 11., 31., 86399.};
    addThreshold(space.dateParts.at(component), value, kLowest.at(component), kHighest.at(component), .5);
  }
}

/// Returns the keys that a script names as LEFT_ARROW, "ArrowLeft", 'a', "KeyA" or keyIsDown(65).
std::set<int> keysNamedIn(const std::string& script) {
  static const Pattern character(R"(['"](?:Key|Digit)?([a-zA-Z0-9 ])['"])");
  static const Pattern code(R"((?:keyIsDown\s*\(|(?:keyCode|which)\s*[=!]==?|\bcase\b)\s*(\d{1,3})\b)");
  constexpr auto kNamedKeys = std::to_array<std::pair<const char*, int>>({{"LEFT_ARROW|ArrowLeft", 37},
                                                                          {"UP_ARROW|ArrowUp", 38},
                                                                          {"RIGHT_ARROW|ArrowRight", 39},
                                                                          {"DOWN_ARROW|ArrowDown", 40},
                                                                          {"ENTER|RETURN|Enter", 13},
                                                                          {"SHIFT|Shift", 16},
                                                                          {"ESCAPE|Escape", 27},
                                                                          {"Space", 32}});
  std::set<int> keys;
  for (const Match& match : character.findAll(script)) keys.insert(std::toupper(match[1].front()));
  for (const Match& match : code.findAll(script))
    keys.insert(static_cast<int>(leadingNumber(match[1])) % kKeyCount);
  for (const auto& [names, key] : kNamedKeys) {
    if (Pattern(fmt::format(R"(\b({})\b)", names)).isIn(script)) keys.insert(key);
  }
  return keys;
}

/// Returns the thresholds of the shader's custom uniforms, and adds all others to `space`.
std::vector<Threshold> addTestedValues(InputSpace& space, const CompiledShader& compiled) {
  const Shader& shader = compiled.shader;
  std::vector<Threshold> thresholds;
  for (const Pass& pass : shader.passes) {
    const auto isKeyboard = [](const Channel& channel) { return channel.kind == ChannelKind::Keyboard; };
    TestedValues tested = findTestedValues(parseStages(shader, pass).front(), [&](const std::string& name) {
      const auto binding = shader.uniforms.find(name);
      return binding == shader.uniforms.end() ? std::ranges::any_of(pass.channels, isKeyboard)
                                              : isKeyboard(pass.channels.at(binding->second.channel));
    });
    if (shader.script && shader.script->readsKeys) tested.keys.merge(keysNamedIn(shader.script->identity));
    for (const int key : tested.keys) {
      if (std::ranges::count(space.keys, key) == 0) space.keys.push_back(key);
    }
    for (Threshold& threshold : tested.thresholds) {
      if (pass.kind == PassKind::Sound && threshold.input == kPositionInput) {
        addThreshold(space.soundSeconds, threshold.value, kSoundSeconds, 4e4, 1);
      } else {
        thresholds.push_back(std::move(threshold));
      }
    }
  }
  std::ranges::stable_sort(thresholds, {}, &Threshold::guesses);
  std::vector<Threshold> custom;
  for (const Threshold& threshold : thresholds) {
    const auto binding = shader.uniforms.find(threshold.input);
    if (threshold.input == kPositionInput) {
      if (threshold.component < 2 && threshold.guesses == 0)
        addThreshold(space.positions[threshold.component], threshold.value, 100, kLargestSide, 1);
    } else if (binding == shader.uniforms.end() || binding->second.semantic == UniformSemantic::Constant) {
      custom.push_back(threshold);
    } else {
      addUniformThreshold(space, binding->second, threshold);
    }
  }
  return custom;
}

}  // namespace

InputSpace inputSpaceOf(const CompiledShader& original, const CompiledShader& port, const Job& job,
                        FixedInputs fixed) {
  using enum UniformSemantic;
  const auto eitherReads = [&](auto... semantics) {
    return ((original.uses(semantics) || port.uses(semantics)) || ...);
  };
  InputSpace space{job, fixed, original.plan.hasFeedback() || port.plan.hasFeedback()};
  space.hasScript = original.shader.script || port.shader.script;
  space.variesSize = !fixed.size;
  space.variesTime = space.hasFeedback || eitherReads(Seconds, Frame, Date) ||
                     !original.liveSources().empty() || !port.liveSources().empty();
  // Values that are listed for each frame were made for one frame rate.
  space.variesFrameRate = !fixed.frameRate && !eitherReads(PerFrame) &&
                          (space.hasFeedback || eitherReads(SecondsSinceLastFrame, FrameRate, Frame));
  space.accumulatesTime = space.hasFeedback && space.variesFrameRate && eitherReads(SecondsSinceLastFrame);
  space.variesDate = !fixed.date && eitherReads(Date);
  space.variesMouse = eitherReads(ShadertoyMouse, Pointer);
  space.originalSeesPointer = original.uses(Pointer);
  space.variesHover = space.originalSeesPointer && port.uses(Pointer);
  space.variesKeys = original.uses(ChannelKind::Keyboard) || port.uses(ChannelKind::Keyboard);

  std::vector<Threshold> custom = addTestedValues(space, original);
  std::ranges::move(addTestedValues(space, port), std::back_inserter(custom));
  addCustomUniforms(space, original, port, custom);
  return space;
}

}  // namespace mainimage::compare
