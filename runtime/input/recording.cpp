#include "runtime/input/recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/base/json.h"
#include "compat/base/limits.h"
#include "compat/base/text.h"
#include "compat/os/files.h"

namespace mainimage {
namespace {

constexpr const char* kVersionKey = "mainimage-recording";
constexpr int kVersion = 1;
constexpr double kMaxNumber = 1e12;  // This keeps dates and frame numbers within their types.
// Each frame holds its own copy of the uniforms, so a short file could otherwise fill the memory.
constexpr std::size_t kMaxUniformBytes = std::size_t{2} << 30;

std::vector<int> codesOf(const std::bitset<kKeyCount>& keys) {
  std::vector<int> codes;
  for (int code = 0; code < kKeyCount; ++code) {
    if (keys[code]) codes.push_back(code);
  }
  return codes;
}

Json fieldsOf(const RecordedFrame& frame) {
  const FrameInput& input = frame.input;
  return {{"size", {frame.size.width, frame.size.height}},
          {"rewind", frame.rewinds},
          {"frame", input.frame},
          {"time", input.seconds},
          {"delta", input.secondsSinceLastFrame},
          {"rate", input.frameRate},
          {"date", input.date.time_since_epoch().count()},
          {"mouse", input.mouse.iMouse},
          {"pointer", {input.mouse.hover.x, input.mouse.hover.y}},
          {"pointed", input.mouse.hasHovered},
          {"held", codesOf(input.keyboard.held)},
          {"pressed", codesOf(input.keyboard.pressed)},
          {"toggled", codesOf(input.keyboard.toggled)},
          {"uniforms", input.uniforms}};
}

double numberIn(const Json& value, double lowest = -kMaxNumber, double highest = kMaxNumber) {
  const double number = value.get<double>();
  if (number < lowest || number > highest) throw std::out_of_range(fmt::format("{} is out of range", number));
  return number;
}

std::bitset<kKeyCount> keysIn(const Json& codes) {
  std::bitset<kKeyCount> keys;
  for (const Json& code : codes) keys.set(static_cast<int>(numberIn(code, 0, kKeyCount - 1)));
  return keys;
}

/// Fields that a line leaves out keep their values, and unknown ones are ignored.
void applyFields(const Json& fields, RecordedFrame& frame) {
  FrameInput& input = frame.input;
  const auto side = [](const Json& value) {
    return static_cast<int>(numberIn(value, 1, limits::kMaxRenderSize));
  };
  for (const auto& [name, value] : fields.get_ref<const Json::object_t&>()) {
    if (name == "size") frame.size = {side(value.at(0)), side(value.at(1))};
    if (name == "rewind") value.get_to(frame.rewinds);
    if (name == "frame") input.frame = static_cast<std::int64_t>(numberIn(value, 0));
    if (name == "time") input.seconds = numberIn(value);
    if (name == "delta") input.secondsSinceLastFrame = numberIn(value);
    if (name == "rate") input.frameRate = numberIn(value, 0);
    if (name == "date") input.date = LocalDate(LocalDate::duration(numberIn(value)));
    if (name == "mouse") value.get_to(input.mouse.iMouse);
    if (name == "pointer") input.mouse.hover = {numberIn(value.at(0)), numberIn(value.at(1))};
    if (name == "pointed") value.get_to(input.mouse.hasHovered);
    if (name == "held") input.keyboard.held = keysIn(value);
    if (name == "pressed") input.keyboard.pressed = keysIn(value);
    if (name == "toggled") input.keyboard.toggled = keysIn(value);
    if (name == "uniforms") input.uniforms = value.get<UniformValues>();
  }
}

std::size_t bytesOf(const UniformValues& uniforms) {
  std::size_t bytes = 0;
  for (const auto& entry : uniforms)
    bytes += 2 * sizeof entry + entry.first.size() + entry.second.size() * sizeof(double);
  return bytes;
}

[[noreturn]] void refuseRecording(const std::string& name, const std::string& reason) {
  throw InputError("bad-recording", fmt::format("The file {} {}.", name, reason));
}

void checkHeader(std::string_view line, const std::string& name) {
  if (line.find(kVersionKey) == std::string_view::npos)
    refuseRecording(name, "is not a recording of mainimage");
  const Json header = Json::parse(line, nullptr, false);
  if (!header.contains(kVersionKey)) refuseRecording(name, "is damaged at line 1");
  if (header[kVersionKey] != kVersion) refuseRecording(name, "needs a later release of mainimage");
}

}  // namespace

RecordedFrame RecordedFrame::scaled(double across, double up) const {
  const auto scale = [](int side, double factor) {
    return std::max(static_cast<int>(std::lround(side * factor)), 1);
  };
  RecordedFrame result = {{scale(size.width, across), scale(size.height, up)}, rewinds, input};
  result.input.mouse = input.mouse.scaled(across, up);
  return result;
}

double Recording::typicalFrameRate() const {
  std::vector<double> rates;
  rates.reserve(frames.size());
  for (const RecordedFrame& frame : frames) rates.push_back(frame.input.frameRate);
  const auto median = rates.begin() + std::ssize(rates) / 2;
  std::ranges::nth_element(rates, median);
  return std::clamp(std::round(*median), 1.0, 1000.0);
}

std::vector<double> Recording::timeline() const {
  constexpr double kMaxGapSeconds = 600;  // A longer gap is a sleeping computer, or a change of the clock.
  std::vector<double> times = {0};
  for (std::size_t i = 1; i <= frames.size(); ++i) {
    const FrameInput& input = frames[std::min(i, frames.size() - 1)].input;
    const double gap = (input.date - frames[i - 1].input.date).count();
    // Unlike the date, iTimeDelta misses pauses and follows the playback speed.
    times.push_back(times.back() + (gap > 0 && gap < kMaxGapSeconds
                                        ? gap
                                        : std::clamp(input.secondsSinceLastFrame, 1e-3, kMaxGapSeconds)));
  }
  return times;
}

Recording parseRecording(std::string_view bytes, const std::string& name) {
  const std::string text = decodeText(bytes);
  const std::vector<std::string_view> lines = splitLines(trim(text));
  checkHeader(lines[0], name);
  if (lines.size() == 1) refuseRecording(name, "holds no frames");
  if (lines.size() - 1 > kMaxRecordedFrames)
    refuseRecording(name, fmt::format("is over the limit of {} frames", kMaxRecordedFrames));

  Recording recording;
  RecordedFrame frame;
  std::size_t uniformBytes = 0;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (trim(lines[i]).empty()) continue;
    try {
      applyFields(parseJson(lines[i]), frame);
    } catch (const std::exception&) {
      refuseRecording(name, fmt::format("is damaged or cut short at line {}", i + 1));
    }
    uniformBytes += bytesOf(frame.input.uniforms);
    if (uniformBytes > kMaxUniformBytes) refuseRecording(name, "holds too many uniform values");
    recording.frames.push_back(frame);
  }
  return recording;
}

Recording readRecording(const std::filesystem::path& path) {
  return parseRecording(readFile(path), path.string());
}

std::string RecordingEncoder::encode(const RecordedFrame& frame) {
  Json fields = fieldsOf(frame);
  std::string header;
  if (last_) {
    const Json before = fieldsOf(*last_);
    for (const auto& field : before.items()) {
      if (fields[field.key()] == field.value()) fields.erase(field.key());
    }
  } else {
    header = toJsonLine({{kVersionKey, kVersion}}) + '\n';
  }
  last_ = frame;
  return header + toJsonLine(fields) + '\n';
}

}  // namespace mainimage
