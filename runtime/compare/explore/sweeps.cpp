#include "runtime/compare/explore/sweeps.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

namespace mainimage::compare {
namespace {

constexpr int kDenseTimes = 512;
constexpr int kTimesPerTrial = 64;
constexpr int kLongRunFrames = 1800;
constexpr double kSlowFrameRate = 3;
constexpr std::size_t kMaxCombinations = 96;
constexpr int kMaxSweptSide = 4096;

/// However many of these points are taken, they are spread evenly over the unit square.
Point spreadPoint(int index) {
  return {std::fmod(.5 + index * 0.7548776662, 1), std::fmod(.5 + index * 0.5698402910, 1)};
}

double spreadFraction(int index) {
  return std::fmod(.3 + index * (std::numbers::phi - 1), 1);
}

/// Returns the job's inputs at a time within its first few seconds, which is another for each index.
Setting earlySetting(const InputSpace& space, int index) {
  Setting setting = usualSetting(space);
  if (space.variesTime && !space.hasFeedback)
    setting.seconds += std::round(1200 * spreadFraction(index)) / 100;
  return setting;
}

/// Returns the middle of each interval that the thresholds cut from `lowest` to `highest`.
std::vector<double> middlesBetween(std::vector<double> thresholds, double lowest, double highest) {
  thresholds.insert(thresholds.end(), {lowest, highest});
  std::ranges::sort(thresholds);
  std::vector<double> middles;
  for (std::size_t i = 1; i < thresholds.size(); ++i)
    middles.push_back(std::midpoint(thresholds[i - 1], thresholds[i]));
  return middles;
}

std::vector<Trial> timeThresholdTrials(const InputSpace& space) {
  if (space.seconds.empty()) return {};
  const double frame = 1 / space.job.input.framesPerSecond;
  std::vector<Setting> settings;
  const auto add = [&](double seconds, int frames) {
    Setting& setting = settings.emplace_back(usualSetting(space));
    setting.seconds = std::max(seconds, setting.seconds);
    setting.frames = frames;
  };
  for (const double seconds : space.seconds) add(seconds + .37, 1);
  // The second of these frames is at the threshold itself.
  for (const double seconds : space.seconds) add(seconds - frame, 3);
  const double last = std::ranges::max(space.seconds);
  for (const double seconds : middlesBetween(space.seconds, space.job.input.startSeconds, 1.5 * last + 9))
    add(seconds, 1);
  for (const double offset : {-.4, 2.3}) {
    for (const double seconds : space.seconds) add(seconds + offset, 1);
  }
  return {usualTrial(space, settings)};
}

/// A third of the times are in the first 30 s, a third in the rest of two minutes, and most others in ten.
std::vector<Trial> denseTimeTrials(const InputSpace& space) {
  constexpr auto kSpans = std::to_array<std::pair<double, double>>(
      {{0, 30}, {30, 120}, {120, 600}, {0, 30}, {30, 120}, {120, 600}, {0, 30}, {30, 120}, {600, 3600}});
  std::vector<Trial> trials;
  std::map<double, int> counts;
  const std::vector<Size> shapes = shapesOf(space);
  for (int i = 0; space.variesTime && i < kDenseTimes; ++i) {
    if (i % kTimesPerTrial == 0) {
      // Each size puts the pixels at other places of the scene.
      Trial& trial = trials.emplace_back(usualTrial(space, {}));
      if (!shapes.empty() && trials.size() % 2 == 0) trial.size = shapes[trials.size() / 2 % shapes.size()];
    }
    const auto [from, to] = kSpans[i % kSpans.size()];
    Setting& setting = trials.back().settings.emplace_back(usualSetting(space));
    setting.seconds += std::round(100 * std::lerp(from, to, spreadFraction(counts[from]++))) / 100;
  }
  return trials;
}

std::vector<Trial> longRunTrials(const InputSpace& space) {
  if (!space.hasFeedback) return {};
  return {usualTrial(space, std::vector(kLongRunFrames, usualSetting(space)))};
}

std::vector<Trial> slowRunTrials(const InputSpace& space) {
  if (!space.accumulatesTime) return {};
  return {{space.job.size, std::vector(kLongRunFrames / 2, usualSetting(space)), kSlowFrameRate}};
}

std::vector<Trial> shapeTrials(const InputSpace& space) {
  std::vector<Trial> trials;
  const auto add = [&](Size size) -> Trial& {
    const int index = 2 * static_cast<int>(trials.size());
    Trial& trial = trials.emplace_back(usualTrial(space, {earlySetting(space, index)}));
    if (space.variesTime) trial.settings.push_back(earlySetting(space, index + 1));
    if (space.variesMouse) trial.settings.back().press = spreadPoint(index + 1);
    trial.size = size;
    return trial;
  };
  for (const Size size : shapesOf(space)) add(size);
  // Odd sides show how a size is halved, and round ones put pixels exactly on a scene's edges.
  for (const Size size : {Size{67, 43}, Size{160, 90}, Size{100, 100}}) {
    if (space.variesSize) add(size).keepsSize = true;
  }
  return trials;
}

std::vector<Trial> largeTrials(const InputSpace& space) {
  if (!space.variesSize) return {};
  std::vector<Size> sizes = {{800, 450}, {1920, 1080}};
  const auto beyond = [&](int axis, double least) {
    for (const auto* list : {&space.sides[axis], &space.positions[axis]}) {
      for (const double value : *list) least = std::max(least, 1.25 * value);
    }
    return std::min(static_cast<int>(least), kMaxSweptSide);
  };
  if (const Size demanded = {beyond(0, 1920), beyond(1, 1080)}; demanded != sizes.back())
    sizes.push_back(demanded);
  for (int axis = 0; axis < 2; ++axis) {
    for (std::size_t i = 0; i < std::min<std::size_t>(space.sides[axis].size(), 3); ++i) {
      for (const double side : {space.sides[axis][i], .9 * space.sides[axis][i]}) {
        const int pixels = static_cast<int>(side);
        sizes.push_back(axis == 0 ? Size{pixels, pixels * 9 / 16}
                                  : Size{std::min(pixels * 16 / 9, kMaxSweptSide), pixels});
      }
    }
  }
  std::vector<Trial> trials;
  for (const Size size : sizes) {
    trials.push_back({size,
                      {earlySetting(space, static_cast<int>(trials.size()) + 20)},
                      space.job.input.framesPerSecond,
                      true,
                      true});
    if (space.hasFeedback) trials.back().settings.push_back(usualSetting(space));
  }
  return trials;
}

std::vector<Trial> frameRateTrials(const InputSpace& space) {
  if (!space.variesFrameRate) return {};
  std::vector<double> rates = {24, 144, 7};
  for (const double rate : space.frameRates)
    rates.insert(rates.end(), {std::ceil(1.1 * rate), std::ceil(.8 * rate)});
  std::vector<Trial> trials;
  for (const double rate : rates) {
    Setting setting = earlySetting(space, static_cast<int>(trials.size()));
    setting.frames = space.hasFeedback ? 8 : 2;
    trials.push_back({space.job.size, {setting}, rate});
  }
  return trials;
}

std::vector<Trial> dateTrials(const InputSpace& space) {
  if (!space.variesDate) return {};
  std::vector<Setting> settings;
  const auto partsAt = [](int i) -> std::array<double, 4> {
    // Every month, day and hour comes up.
    return {2016.0 + i * 7 % 23, i * 5 % 12 * 1.0, 1.0 + i * 11 % 31,
            (i * 7 + 3) % 24 * 3600.0 + (i * 1361 + 1234) % 3600};
  };
  const auto add = [&](const std::array<double, 4>& parts) {
    settings.emplace_back(usualSetting(space)).date =
        dateFromParts(parts) - LocalDate::duration(std::floor(space.job.input.startSeconds));
  };
  for (int i = 0; i < 6; ++i) add(partsAt(i));
  add({2024, 1, 29, 86'399});
  add({2031, 11, 31, 0});
  for (const double month : space.dateParts[1]) {
    for (const double day : space.dateParts[2]) {
      if (settings.size() < kMaxCombinations) add({2024, month, day, 40'000});
    }
  }
  for (std::size_t part = 0; part < space.dateParts.size(); ++part) {
    for (const double value : space.dateParts[part]) {
      for (const double offset : {1, 0, -1}) {
        std::array<double, 4> parts = partsAt(static_cast<int>(settings.size()));
        parts[2] = std::min(parts[2], 28.0);
        if (part == 2) parts[1] = 0;  // January has every day.
        parts[part] = value + offset;
        add(parts);
      }
    }
  }
  for (int i = 6; i < 62; ++i) add(partsAt(i));
  return {usualTrial(space, settings)};
}

std::vector<Trial> keyTrials(const InputSpace& space, const std::vector<int>& keys, int presses) {
  std::vector<Trial> trials;
  for (const int key : keys) {
    Setting setting = earlySetting(space, key);
    setting.keys = {key};
    setting.presses = presses;
    if (trials.empty() || space.hasFeedback) trials.push_back(usualTrial(space, {}));
    trials.back().settings.push_back(setting);
  }
  return trials;
}

/// The analysis misses a key code that is computed or looked up. Any two keys are apart in one of the groups.
std::vector<Trial> otherKeyTrials(const InputSpace& space) {
  if (!space.variesKeys) return {};
  std::vector<int> others;
  for (int i = 0; i < kKeyCount; ++i) {
    const int key = (i + ' ') % kKeyCount;
    if (std::ranges::count(space.keys, key) == 0) others.push_back(key);
  }
  std::vector<Trial> trials = {usualTrial(space, {})};
  for (int bit = 1; bit < kKeyCount; bit *= 2) {
    for (const int wanted : {bit, 0}) {
      Setting& group = trials.front().settings.emplace_back(earlySetting(space, bit));
      std::ranges::copy_if(others, std::back_inserter(group.keys),
                           [&](int key) { return (key & bit) == wanted; });
    }
  }
  std::ranges::move(keyTrials(space, others, 1), std::back_inserter(trials));
  return trials;
}

std::vector<Trial> mouseTrials(const InputSpace& space) {
  if (!space.variesMouse) return {};
  Trial trial = usualTrial(space, {});
  const auto add = [&](Point press, Point dragTo) {
    Setting& setting =
        trial.settings.emplace_back(earlySetting(space, static_cast<int>(trial.settings.size())));
    setting.press = press;
    setting.dragTo = dragTo;
    if (!space.variesHover || trial.settings.size() % 3 != 0) return;
    trial.settings.emplace_back(earlySetting(space, static_cast<int>(trial.settings.size()))).hover = press;
  };
  add({.02, .03}, {.99, .98});
  add({.97, .02}, {.01, .97});
  for (int i = 1; i <= 40; ++i) add(spreadPoint(i), spreadPoint(i + 57));
  return {trial};
}

/// Clicks in each cell of the grid that the thresholds make, since a button may be any of them.
std::vector<Trial> mouseThresholdTrials(const InputSpace& space) {
  std::vector<Trial> trials;
  const auto addGrid = [&](const std::array<std::vector<double>, 2>& thresholds, Point unit) {
    Trial& trial = trials.emplace_back(usualTrial(space, {}));
    for (const double x : middlesBetween(thresholds[0], 0, unit.x)) {
      for (const double y : middlesBetween(thresholds[1], 0, unit.y)) {
        if (trial.settings.size() == kMaxCombinations || x > unit.x || y > unit.y) continue;
        trial.settings.emplace_back(earlySetting(space, static_cast<int>(trial.settings.size()))).press = {
            x / unit.x, y / unit.y};
      }
    }
  };
  const auto& [across, up] = space.pointerPixels;
  if (!space.pointerFractions[0].empty() || !space.pointerFractions[1].empty())
    addGrid(space.pointerFractions, {1, 1});
  if (across.empty() && up.empty()) return trials;
  Size size = space.job.size;
  const auto fit = [&](int& side, const std::vector<double>& thresholds) {
    if (space.variesSize && !thresholds.empty())
      side = std::clamp(static_cast<int>(1.2 * std::ranges::max(thresholds)), side, kMaxSweptSide);
  };
  fit(size.width, across);
  fit(size.height, up);
  addGrid(space.pointerPixels, {1.0 * size.width, 1.0 * size.height});
  // A threshold may be the length of a drag.
  Setting drag = usualSetting(space);
  drag.press = {.01, .01};
  drag.dragTo = {.99, .99};
  trials.back().settings.insert(trials.back().settings.begin(), drag);
  trials.back().size = size;
  trials.back().keepsSize = true;
  return trials;
}

/// Every uniform gets its first value before any gets its second.
std::vector<Trial> uniformTrials(const InputSpace& space) {
  std::vector<Trial> trials;
  std::size_t rounds = 0;
  for (const VariedUniform& uniform : space.uniforms) rounds = std::max(rounds, uniform.values.size());
  for (std::size_t round = 0; round < rounds; ++round) {
    Trial& trial = trials.emplace_back(usualTrial(space, {}));
    for (const auto& [names, values] : space.uniforms) {
      if (round >= values.size()) continue;
      Setting& setting = trial.settings.emplace_back(earlySetting(space, static_cast<int>(round)));
      setting.frames = space.hasFeedback ? 3 : 1;
      for (const std::string& name : names) setting.uniforms[name] = values[round];
    }
  }
  return trials;
}

}  // namespace

Setting usualSetting(const InputSpace& space) {
  const ScriptedInput& input = space.job.input;
  return {input.startSeconds, input.startDate - LocalDate::duration(std::floor(input.startSeconds))};
}

Trial usualTrial(const InputSpace& space, std::vector<Setting> settings) {
  return {space.job.size, std::move(settings), space.job.input.framesPerSecond};
}

LocalDate dateFromParts(const std::array<double, 4>& parts) {
  const auto whole = [&](std::size_t part) { return static_cast<int>(std::floor(parts[part])); };
  const auto month = std::chrono::year(whole(0)) / 1 + std::chrono::months(whole(1));
  return std::chrono::local_days(month / 1) + std::chrono::days(whole(2) - 1) +
         std::chrono::seconds(whole(3));
}

std::vector<Size> shapesOf(const InputSpace& space) {
  if (!space.variesSize) return {};
  return {{120, 200}, {152, 152}, {208, 112}, {304, 80}, {176, 136}, {80, 288}, {400, 56}};
}

std::vector<Sweep> sweepsOf(const InputSpace& space) {
  std::vector<Sweep> sweeps = {{shapeTrials(space), 10, true},
                               {keyTrials(space, space.keys, 2), 20, true, "keys that the code tests"},
                               {frameRateTrials(space), 4, true},
                               {uniformTrials(space), 15, true, "values of the uniforms"},
                               {timeThresholdTrials(space), 10, true, "times that the code tests"},
                               {dateTrials(space), 8, true, "dates"},
                               {mouseThresholdTrials(space), 6, true},
                               {mouseTrials(space), 12},
                               {denseTimeTrials(space), 30},
                               {longRunTrials(space), 35},
                               {slowRunTrials(space), 15},
                               {otherKeyTrials(space), 10, space.keys.empty()},
                               {largeTrials(space), 14, true}};
  std::erase_if(sweeps, [](const Sweep& sweep) { return sweep.trials.empty(); });
  return sweeps;
}

Sweep mergeSweeps(const std::vector<Sweep>& sweeps, const InputSpace& space) {
  std::multimap<double, Setting> inTurn;
  Sweep merged = {{usualTrial(space, {usualSetting(space)})}};
  for (const Sweep& sweep : sweeps) {
    merged.weight += sweep.weight;
    int count = 0;
    for (const Trial& trial : sweep.trials) {
      if (trial.keepsSize || trial.frameRate != space.job.input.framesPerSecond) continue;
      for (const Setting& setting : trial.settings) inTurn.emplace(count++ / sweep.weight, setting);
    }
  }
  for (const auto& entry : inTurn) merged.trials.front().settings.push_back(entry.second);
  return merged;
}

}  // namespace mainimage::compare
