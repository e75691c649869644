#include "runtime/compare/explore/input_search.h"

#include <algorithm>
#include <cmath>

#include "runtime/compare/explore/sweeps.h"

namespace mainimage::compare {
namespace {

constexpr int kSettingsPerSearchTrial = 8;
constexpr std::size_t kMaxSeedSettings = 24;  // A longer history of feedback costs too much to replay.

}  // namespace

std::vector<Trial> InputSearch::mixedTrials() {
  const std::vector<Size> shapes = shapesOf(space_);
  std::vector<Trial> trials;
  for (const double frameRate : {30., 90.}) {
    Trial& trial = trials.emplace_back(usualTrial(space_, {usualSetting(space_)}));
    if (!shapes.empty()) trial.size = shapes[trials.size() - 1];
    if (space_.variesFrameRate) trial.frameRate = frameRate;
    Setting& setting = trial.settings.front();
    for (const Input input : variedInputs()) change(setting, input);
    for (const auto& [names, values] : space_.uniforms) {
      for (const std::string& name : names) setting.uniforms[name] = values[trials.size() % values.size()];
    }
    if (trials.size() == 2) setting.keys = space_.keys;
  }
  return trials;
}

Trial InputSearch::next() {
  const bool isSeeded = !seeds_.empty() && chance(.75);
  // The latest seeds have reached the rarest code.
  const auto recentSeed = [&] {
    return seeds_[static_cast<std::size_t>(std::sqrt(fraction()) * static_cast<double>(seeds_.size()))];
  };
  Trial trial = isSeeded ? recentSeed() : usualTrial(space_, {usualSetting(space_)});
  if (space_.variesSize && !trial.keepsSize) trial.size = chance(.3) ? oneOf(shapesOf(space_)) : trial.size;
  if (space_.variesFrameRate && chance(.2)) trial.frameRate = oneOf(std::array{12., 30., 120.});
  const Setting seed = trial.settings.back();
  if (!space_.hasFeedback) trial.settings.clear();
  const std::vector<Input> inputs = variedInputs();
  for (int i = 0; i < (inputs.empty() ? 1 : kSettingsPerSearchTrial); ++i) {
    Setting& setting = trial.settings.emplace_back(seed);
    setting.presses = 1;
    if (space_.hasFeedback) setting.frames = oneOf(std::array{1, 4, 12, 30});
    if (inputs.empty()) break;
    change(setting, oneOf(inputs));
    for (const Input input : inputs) {
      if (chance(isSeeded ? .15 : .6)) change(setting, input);
    }
  }
  return trial;
}

void InputSearch::keep(const Trial& trial, std::size_t setting) {
  const bool keepsHistory = space_.hasFeedback && setting < kMaxSeedSettings;
  const auto end = trial.settings.begin() + static_cast<std::ptrdiff_t>(setting) + 1;
  seeds_.emplace_back(trial).settings.assign(keepsHistory ? trial.settings.begin() : end - 1, end);
}

std::vector<InputSearch::Input> InputSearch::variedInputs() const {
  std::vector<Input> inputs;
  if (space_.variesTime) inputs.push_back(Input::Time);
  if (space_.variesDate) inputs.push_back(Input::Date);
  if (space_.variesMouse) inputs.push_back(Input::Mouse);
  if (space_.variesKeys) inputs.push_back(Input::Keys);
  if (!space_.uniforms.empty()) inputs.push_back(Input::Uniform);
  return inputs;
}

void InputSearch::change(Setting& setting, Input input) {
  switch (input) {
    case Input::Time: setting.seconds = randomSeconds(); break;
    case Input::Date: {
      const LocalDate::duration elapsed(std::floor(setting.seconds));
      std::array<double, 4> parts = shadertoyDate(setting.date + elapsed);
      const std::array random = {2000 + 50 * fraction(), 12 * fraction(), 1 + 28 * fraction(),
                                 86'400 * fraction()};
      for (std::size_t i = 0; i < parts.size(); ++i) {
        if (chance(.5)) continue;
        const std::vector<double>& tested = space_.dateParts[i];
        parts[i] = tested.empty() || chance(.3) ? random[i] : oneOf(tested);
        if (chance(.3)) ++parts[i];
        // A time of day may be tested as an hour and a minute.
        if (i == 3 && !tested.empty() && chance(.5)) parts[i] += oneOf(tested);
      }
      setting.date = dateFromParts(parts) - elapsed;
      break;
    }
    case Input::Mouse: {
      const Point at = {fraction(), fraction()};
      if (space_.variesHover && chance(.3)) {
        setting.hover = at;
        setting.press.reset();
      } else {
        setting.press = at;
        setting.dragTo = {fraction(), fraction()};
      }
      break;
    }
    case Input::Keys:
      if (chance(.6)) setting.keys.clear();
      setting.keys.push_back(space_.keys.empty() || chance(.1) ? static_cast<int>(' ' + random_() % 64)
                                                               : oneOf(space_.keys));
      break;
    case Input::Uniform: {
      const VariedUniform& uniform = oneOf(space_.uniforms);
      const UniformValue& value = oneOf(uniform.values);
      for (const std::string& name : uniform.names) setting.uniforms[name] = value;
    }
  }
}

double InputSearch::randomSeconds() {
  const double start = space_.job.input.startSeconds;
  const double span = oneOf(std::array{1., 10., 60., 300.});
  const double from = space_.seconds.empty() || chance(.5) ? start : oneOf(space_.seconds);
  return from + std::round(100 * fraction() * (from == start ? span : std::sqrt(span) / 4)) / 100;
}

}  // namespace mainimage::compare
