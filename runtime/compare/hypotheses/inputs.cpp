#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compat/base/json.h"
#include "compat/formats/common/uniform_file.h"
#include "compat/glsl/emit/parse_pass.h"
#include "runtime/compare/hypotheses/hypotheses.h"

namespace mainimage::compare {
namespace {

constexpr std::size_t kMaxTriedValues = 200;
constexpr std::size_t kMaxUniforms = 6;

using UnsetUniforms = std::vector<std::pair<DeclaredUniform, Location>>;

/// Returns the uniforms that the port reads but nothing sets.
UnsetUniforms unsetUniformsOf(const CompiledShader& port, const UniformValues& given) {
  UnsetUniforms unset;
  std::set<std::string> names;
  for (const Step& step : port.plan.steps) {
    for (const DeclaredUniform& uniform : port.passes[step.pass].translated.uniforms) {
      if (isUnset(port.shader, uniform, given) && names.insert(uniform.name).second)
        unset.emplace_back(uniform, locate(port.shader, port.shader.passes[step.pass], uniform.place));
    }
  }
  return unset;
}

/// Returns a sentence with the manifest entry that feeds a uniform, or with a whole manifest if the port has
/// none. `value` is JSON.
std::string manifestEntryFor(const Shader& port, const std::string& uniform, const std::string& value) {
  const std::string entry = fmt::format(R"("uniforms": {{"{}": {}}})", uniform, value);
  if (port.traits.listsChannels) return fmt::format("In the port's manifest, that is {}", entry);
  if (port.files.empty() || port.passes.size() > 1) return fmt::format("In a manifest, that is {}", entry);
  return fmt::format(
      R"(To tell mainimage so, save this as manifest.json beside the port, and compare that: {{"format": )"
      R"("mainimage-passes", "version": 1, {}, "passes": [{{"file": {}}}]}})",
      entry, toJsonLine(port.files.front().filename().string()));
}

/// Returns the shader's constants that have this many components. A port often turns a constant into a
/// uniform.
std::vector<UniformValue> constantsOf(const Shader& shader, std::size_t components) {
  std::vector<UniformValue> constants = {UniformValue(components, 1)};
  for (const Pass& pass : shader.passes) {
    const glsl::Program program = parseStages(shader, pass).front().program;
    for (const glsl::Expression& expression : program.expressions) {
      if (constants.size() < kMaxTriedValues && expression.value && expression.value->size() == components &&
          program.tokens[expression.tokens.first].place.piece > 0 &&
          std::ranges::find(constants, *expression.value) == constants.end())
        constants.push_back(*expression.value);
    }
  }
  return constants;
}

Hypothesis changing(Cause cause, const std::function<void(FrameInput&)>& change) {
  return {std::move(cause), [=](Mistakes& mistakes) { mistakes.inputChanges.push_back(change); }};
}

/// Says whether a host also converts the coordinates of iMouse before the first click, when they are all 0,
/// and whether it converts the click position in iMouse.zw.
struct MouseParts {
  bool beforePress = false;
  bool click = false;
};

Hypothesis convertingMouse(const Cause& cause, Mapping x, Mapping y, MouseParts parts) {
  return changing(cause, [=](FrameInput& input) {
    const auto convert = [](double& value, Mapping by) { value = by.scale * value + by.shift; };
    auto& [site, hover, hasHovered] = input.mouse;
    if (!parts.beforePress && hover == Point()) return;
    convert(site[0], x);
    convert(site[1], y);
    convert(hover.x, x);
    convert(hover.y, y);
    if (!parts.click || site[2] == 0) return;
    site[2] = std::copysign(x.scale * std::abs(site[2]) + x.shift, site[2]);
    site[3] = std::copysign(y.scale * std::abs(site[3]) + y.shift, site[3]);
  });
}

void addMouseMistakes(Hypotheses& list, Size size) {
  const double width = size.width;
  const double height = size.height;
  const Cause flipped = {
      "mouse-y", "The mouse's y runs from the top.",
      "The port flips it once too often or too seldom. iMouse counts y from the bottom, so remove any flip "
      "that the original lacks. A window's mouse events count from the top, and need exactly one."};
  for (const MouseParts parts : {MouseParts{true, false}, {true, true}, {false, true}, {false, false}})
    list.push_back(convertingMouse(flipped, {}, {-1, height}, parts));
  const auto units = [](const char* what) {
    return Cause{"mouse-units", fmt::format("The mouse is {}.", what),
                 "Pass it in pixels, in the units of fragCoord."};
  };
  list.push_back(
      convertingMouse(units("normalised to the range 0 to 1"), {1 / width}, {1 / height}, {true, true}));
  list.push_back(convertingMouse(units("multiplied by the resolution"), {width}, {height}, {true, true}));
  list.push_back(convertingMouse(units("at half its coordinates"), {0.5}, {0.5}, {true, true}));
  const char* fix =
      "iMouse.zw is the position of the click. z is negative after the release, and w is positive only in "
      "the frame of the click.";
  list.push_back(changing({"mouse-button", "The port never sees the mouse button.", fix},
                          [](FrameInput& input) { input.mouse.iMouse[2] = input.mouse.iMouse[3] = 0; }));
  list.push_back(
      changing({"mouse-button", "The port treats iMouse.zw as button flags.", fix}, [](FrameInput& input) {
        input.mouse.iMouse[2] = input.mouse.iMouse[3] = input.mouse.iMouse[2] > 0 ? 1 : 0;
      }));
}

void addUnsetUniforms(Hypotheses& list, const Experiment& original, const CompiledShader* port) {
  UnsetUniforms unset;
  if (port != nullptr) unset = unsetUniformsOf(*port, original.scenario().frames.front().input.uniforms);
  std::vector<std::string> names;
  for (const auto& each : unset) names.push_back(each.first.name);
  const std::string evidence =
      names.empty() ? ""
                    : fmt::format(" Nothing sets these uniforms of the port: {}.", fmt::join(names, ", "));
  std::set<std::string> tried;
  for (const CompiledPass& pass : original.shader().passes) {
    for (const BoundUniform& uniform : pass.uniforms) {
      const bool isOwn = original.shader().shader.uniforms.contains(uniform.name);
      if (!isOwn || uniform.binding.semantic == UniformSemantic::ChannelSampler ||
          !tried.insert(uniform.name).second)
        continue;
      std::string fix = "Set that uniform before every frame, using exactly the name that the code declares.";
      if (unset.size() == 1 && shadertoyUniforms().contains(uniform.name))
        fix += ' ' + manifestEntryFor(port->shader, names.front(), toJsonLine(uniform.name));
      list.push_back(
          {.cause = {"uniform-unset",
                     fmt::format("The port draws as if {} were always 0.{}", uniform.name, evidence), fix, "",
                     unset.empty() ? Location() : unset.front().second},
           .apply = [name = uniform.name](Mistakes& mistakes) { mistakes.bindings[name] = {}; },
           .hasEvidence = !unset.empty()});
    }
  }
}

}  // namespace

Hypotheses missingValueHypotheses(const CompiledShader& port, const Shader& original,
                                  const UniformValues& given) {
  Hypotheses list;
  auto unset = unsetUniformsOf(port, given);
  unset.resize(std::min(unset.size(), kMaxUniforms));
  const UniformTable builtIns = shadertoyUniforms();
  for (const auto& each : unset) {
    const std::string& name = each.first.name;
    const auto add = [&](const UniformBinding& binding, const std::string& fix) {
      list.push_back(
          {.cause = {"uniform-unset", fmt::format("Nothing sets the port's uniform {}, so it is 0.", name),
                     fix, "", each.second},
           .apply = [=](Mistakes& mistakes) { mistakes.bindings[name] = binding; },
           .hasEvidence = true,
           .isSlow = binding.semantic == UniformSemantic::Constant});
    };
    for (const char* builtIn :
         {"iResolution", "iTime", "iMouse", "iFrame", "iTimeDelta", "iFrameRate", "iDate"})
      add(builtIns.at(builtIn),
          fmt::format("Have the host give it the value of {} in every frame. {}", builtIn,
                      manifestEntryFor(port.shader, name, toJsonLine(builtIn))));
    for (const UniformValue& value : constantsOf(original, each.first.components)) {
      const std::string numbers = fmt::format("{:.7g}", fmt::join(value, ","));
      add({.constant = value},
          fmt::format(
              "Have the host set it: the port matches the original with --set {}={}. {}", name, numbers,
              manifestEntryFor(port.shader, name, value.size() == 1 ? numbers : '[' + numbers + ']')));
    }
  }
  return list;
}

Diagnostics describeUnsetUniforms(const CompiledShader& port, const UniformValues& given) {
  Diagnostics notes;
  for (const auto& [uniform, location] : unsetUniformsOf(port, given)) {
    notes.push_back(
        {Severity::Note, "uniform-unset",
         fmt::format("Nothing sets the port's uniform {}, so it is 0. Give it a VALUE: numbers, or a "
                     "Shadertoy uniform's name in quotes. {}",
                     uniform.name, manifestEntryFor(port.shader, uniform.name, "VALUE")),
         "", location});
  }
  return notes;
}

Hypothesis timeScale(double factor) {
  const bool isRoundFraction = std::abs(factor) < 1 && std::abs(1 / factor - std::round(1 / factor)) < 1e-9;
  const std::string speed =
      isRoundFraction ? fmt::format("1/{:g} of", 1 / factor) : fmt::format("{:g} times", factor);
  return changing({"time-scale", fmt::format("Time runs at {} the original's speed.", speed),
                   factor == 0.05   ? "Pass seconds. In Unity that is _Time.y; _Time.x is a twentieth of it."
                   : factor == 1000 ? "Pass seconds: divide millis() or performance.now() by 1000."
                                    : "Pass seconds, as iTime does."},
                  [=](FrameInput& input) { input.seconds *= factor; });
}

Hypothesis timeOffset(double seconds) {
  return changing(
      {"time-offset",
       fmt::format("Time is {:g} s {} the original's.", std::abs(seconds),
                   seconds > 0 ? "ahead of" : "behind"),
       "Count seconds from the first frame, which has iTime 0. For a capture, check its --start."},
      [=](FrameInput& input) { input.seconds += seconds; });
}

Hypotheses inputHypotheses(const Experiment& original, const CompiledShader* port) {
  Hypotheses list;
  const CompiledShader& shader = original.shader();
  addUnsetUniforms(list, original, port);
  if (shader.uses(UniformSemantic::ShadertoyMouse) || shader.uses(UniformSemantic::Pointer))
    addMouseMistakes(list, original.scenario().size);
  if (shader.uses(UniformSemantic::Seconds)) {
    for (const double factor : {0.05, 1000.0, 0.001, 60.0, 1 / 60.0, 2.0, 3.0, 0.5, 0.1})
      list.push_back(timeScale(factor));
    for (const double seconds : {original.scenario().frames.front().input.secondsSinceLastFrame, 1.0})
      list.push_back(timeOffset(seconds));
  }
  if (shader.uses(UniformSemantic::Frame)) {
    list.push_back(changing({"frame-offset", "Frames are counted from 1.", "iFrame is 0 in the first frame."},
                            [](FrameInput& input) { ++input.frame; }));
  }
  return list;
}

}  // namespace mainimage::compare
