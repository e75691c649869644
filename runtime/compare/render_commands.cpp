#include "runtime/compare/render_commands.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compat/os/files.h"
#include "compat/os/system.h"
#include "runtime/render/uniform_values.h"

namespace mainimage::compare {
namespace {

using CommandWords = std::vector<std::string>;
using BothShaders = std::array<const CompiledShader*, 2>;

bool declaresUniform(const CompiledShader& shader, const std::string& name) {
  return std::ranges::any_of(shader.passes, [&](const CompiledPass& pass) {
    return std::ranges::count(pass.uniforms, name, &BoundUniform::name) > 0;
  });
}

std::string commandOf(const RenderedSide& side, const std::string& output, const CommandWords& options,
                      const UniformValues& uniforms) {
  CommandWords words = {"mainimage", "render"};
  words.insert(words.end(), side.words.begin(), side.words.end());
  words.insert(words.end(), {"-o", output});
  words.insert(words.end(), options.begin(), options.end());
  for (const auto& [name, value] : uniforms) {
    if (declaresUniform(side.shader, name))
      words.insert(words.end(), {"--set", fmt::format("{}={}", name, fmt::join(value, ","))});
  }
  if (std::ranges::count(side.shader.warnings, "stand-in", &Diagnostic::id) > 0)
    words.emplace_back("--stand-ins");
  const auto playsSomething = [](const Pass& pass) {
    return std::ranges::any_of(pass.channels, isLive, &Channel::kind);
  };
  if (std::ranges::any_of(side.shader.shader.passes, playsSomething)) words.emplace_back("--test-signals");
  for (std::string& word : words) word = shellQuoted(word);
  return fmt::to_string(fmt::join(words, " "));
}

CommandWords dateOption(LocalDate date) {
  const auto [year, month, day, seconds] = shadertoyDate(date);
  const int time = static_cast<int>(seconds);
  return {"--date", fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", year, month + 1, day, time / 3600,
                                time / 60 % 60, time % 60)};
}

/// Returns whether the shader gets the same floats from both inputs.
bool looksTheSameTo(const CompiledShader& shader, const FrameInput& a, const FrameInput& b, Size size) {
  const auto toFloat = [](double value) { return static_cast<float>(value); };
  const auto isSameValue = [&](const BoundUniform& uniform) {
    return std::ranges::equal(valueOf(uniform, a, {size, size}), valueOf(uniform, b, {size, size}), {},
                              toFloat, toFloat);
  };
  if (shader.shader.script) return false;  // A script may read anything.
  if (shader.uses(ChannelKind::Keyboard) && a.keyboard != b.keyboard) return false;
  if (!shader.liveSources().empty() && toFloat(a.seconds) != toFloat(b.seconds)) return false;
  return std::ranges::all_of(shader.plan.steps, [&](const Step& step) {
    return std::ranges::all_of(shader.passes[step.pass].uniforms, isSameValue);
  });
}

/// Returns whether `render` draws `wanted` if its output shows the last of `count` frames of `input`.
bool drawsFrames(const ScriptedInput& input, std::int64_t count, std::span<const ScenarioFrame> wanted,
                 BothShaders shaders, Size size) {
  const bool hasFeedback = shaders[0]->plan.hasFeedback() || shaders[1]->plan.hasFeedback();
  const std::int64_t first = hasFeedback ? input.earliestFrame(true) : count - 1;
  if (count < 1 || count - first != std::ssize(wanted)) return false;
  for (std::int64_t frame = first; frame < count; ++frame) {
    for (const CompiledShader* shader : shaders) {
      if (!looksTheSameTo(*shader, input.at(frame), wanted[frame - first].input, size)) return false;
    }
  }
  return true;
}

/// Returns the options that describe the frames, if there are any.
std::optional<CommandWords> optionsFor(std::span<const ScenarioFrame> wanted, const Job& job,
                                       BothShaders shaders, Size size) {
  const FrameInput& shown = wanted.back().input;
  const double rate = shown.frameRate;
  // --date takes whole seconds, so the run may have to start a fraction of a second early.
  const double sinceWholeSecond =
      std::round(rate * (shown.date - std::chrono::floor<std::chrono::seconds>(shown.date)).count());
  const auto runs = std::to_array<std::pair<ScriptedInput, std::int64_t>>(
      {{{shown.seconds}, 1},
       {{shown.seconds - sinceWholeSecond / rate}, 1 + std::llround(sinceWholeSecond)},
       {{job.input.startSeconds, job.input.prerollSeconds}, shown.frame - job.input.prerollFrames() + 1}});
  for (auto [input, count] : runs) {
    input.framesPerSecond = rate;
    input.uniforms = shown.uniforms;
    input.startDate = std::chrono::round<std::chrono::seconds>(
        shown.date - LocalDate::duration(static_cast<double>(count - 1) / rate));
    CommandWords words = {"--size", fmt::format("{}x{}", size.width, size.height)};
    const auto add = [&](const char* option, auto value) {
      words.insert(words.end(), {option, fmt::format("{}", value)});
    };
    if (input.startSeconds != 0) add("--start", input.startSeconds);
    if (std::isfinite(input.prerollSeconds)) add("--preroll", input.prerollSeconds);
    if (count > 1) add("--frames", count);
    if (rate != ScriptedInput().framesPerSecond) add("--fps", rate);
    if (shaders[0]->uses(UniformSemantic::Date) || shaders[1]->uses(UniformSemantic::Date))
      std::ranges::copy(dateOption(input.startDate), std::back_inserter(words));
    if (drawsFrames(input, count, wanted, shaders, size)) return words;
    const std::array<double, 4>& mouse = shown.mouse.iMouse;
    input.mouse = {mouse, {mouse[0], mouse[1]}, true};
    add("--mouse", fmt::to_string(fmt::join(mouse, ",")));
    if (drawsFrames(input, count, wanted, shaders, size)) return words;
  }
  return std::nullopt;
}

std::filesystem::path saveRecording(std::span<const ScenarioFrame> frames, Size size) {
  RecordingEncoder encoder;
  std::string text;
  for (const ScenarioFrame& frame : frames) text += encoder.encode({size, false, frame.input});
  if (cacheFolder().empty()) throw SystemError("unwritable", "There is no cache folder.");
  std::filesystem::path path =
      cacheFolder() / "differences" / fmt::format("{:016x}.jsonl", std::hash<std::string>()(text));
  std::error_code ignored;  // writeFile() reports a folder that could not be made.
  std::filesystem::create_directories(path.parent_path(), ignored);
  writeFile(path, text);
  return path;
}

}  // namespace

std::optional<RenderCommands> imageCommands(const Scenario& scenario, const Observation& observed,
                                            const Job& job, const RenderedSide& original,
                                            const RenderedSide& port) {
  const auto wrongFractionsBy = [&](const auto& findWrong, Tolerance tolerance) {
    std::map<std::size_t, double> fractions;
    for (const auto& [index, image] : observed.original) {
      if (const double fraction = coverageOf(findWrong(image, observed.port.at(index), tolerance));
          fraction > 0)
        fractions[index] = fraction;
    }
    return fractions;
  };
  std::map<std::size_t, double> fractions = wrongFractionsBy(wrongPixels, scenario.tolerance);
  const bool showsAlpha = fractions.empty() && observed.hasWrongAlpha;
  if (fractions.empty())
    fractions =
        showsAlpha ? wrongFractionsBy(wrongAlphas, scenario.tolerance) : wrongFractionsBy(wrongPixels, {0});
  if (fractions.empty()) return std::nullopt;
  const double worst =
      std::ranges::max_element(fractions, {}, [](const auto& entry) { return entry.second; })->second;
  const std::size_t index =
      std::ranges::find_if(fractions, [&](const auto& entry) { return entry.second >= worst / 8; })->first;

  const bool hasFeedback = original.shader.plan.hasFeedback() || port.shader.plan.hasFeedback();
  const std::span<const ScenarioFrame> frames =
      std::span(scenario.frames).first(index + 1).last(hasFeedback ? index + 1 : 1);
  std::optional<CommandWords> options =
      optionsFor(frames, job, {&original.shader, &port.shader}, scenario.size);
  const UniformValues uniforms = options ? frames.back().input.uniforms : UniformValues();
  if (!options) options = {"--replay", saveRecording(frames, scenario.size).string()};
  const auto commandFor = [&](const RenderedSide& side, const char* output) {
    CommandWords words = *options;
    if (showsAlpha && side.shader.keepsAlpha) words.emplace_back("--alpha");
    return commandOf(side, output, words, uniforms);
  };
  return RenderCommands{commandFor(original, "original.png"), commandFor(port, "port.png")};
}

RenderCommands soundCommands(const FirstDifference& first, const FrameInput& input,
                             const RenderedSide& original, const RenderedSide& port) {
  CommandWords options = {"--start", fmt::format("{}", std::floor(first.seconds)), "--duration", "1"};
  std::ranges::copy(dateOption(input.date), std::back_inserter(options));
  return {commandOf(original, "original.wav", options, input.uniforms),
          commandOf(port, "port.wav", options, input.uniforms)};
}

}  // namespace mainimage::compare
