#include "compat/formats/script/trace/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/formats/script/run/script_json.h"
#include "compat/formats/script/trace/instrument.h"
#include "compat/formats/script/trace/postfix.h"
#include "generated/trace_script.h"

namespace mainimage {
namespace {

constexpr int kMaxTracedRuns = 64;
constexpr int kFramesToCheckUniforms = 12;
constexpr const char* kChangingShapes = "what it draws changes from frame to frame";

ScriptInput sampleInput(const ScriptPackage& package, std::array<int, 2> size, int frame) {
  const double seconds = frame / 60.;
  const std::array<double, 2> pointer = {std::floor(size[0] * (.5 + .45 * std::sin(frame))),
                                         std::floor(size[1] * (.5 + .45 * std::cos(.7 * frame)))};
  ScriptInput input = {size, frame, seconds, 1 / 60., 60, kTrialDate + 61 * seconds};
  if (frame > 1) input.pointer = pointer;
  if (frame % 8 >= 4) input.iMouse = {pointer[0], pointer[1], pointer[0], pointer[1]};
  input.media.assign(package.media.size(), {size[1] / 3, size[0] / 5});
  return input;
}

Quantities quantitiesAt(const ScriptInput& input) {
  Quantities quantities{};
  const auto set = [&](Quantity quantity, double value) {
    quantities[static_cast<std::size_t>(quantity)] = value;
  };
  set(Quantity::Width, input.size[0]);
  set(Quantity::Height, input.size[1]);
  set(Quantity::Seconds, input.seconds);
  set(Quantity::SecondsSinceLastFrame, input.secondsSinceLastFrame);
  set(Quantity::Frame, static_cast<double>(input.frame));
  set(Quantity::PointerX, input.pointer ? (*input.pointer)[0] : 0);
  set(Quantity::PointerY, input.pointer ? (*input.pointer)[1] : 0);
  set(Quantity::HasPointer, input.pointer ? 1 : 0);
  set(Quantity::IsPressed, input.iMouse[2] > 0 ? 1 : 0);
  for (int channel = 0; channel < std::ssize(input.media); ++channel) {
    set(channelWidth(channel), input.media[channel][0]);
    set(channelHeight(channel), input.media[channel][1]);
  }
  return quantities;
}

/// Returns whether there were any strokes.
bool removeStrokes(Json& frame) {
  return std::erase_if(frame.at("calls").get_ref<Json::array_t&>(),
                       [](const Json& call) { return call.contains("isStroke"); }) > 0;
}

/// Joins what two runs drew. Within `isNumbers`, whatever one of them lacks is 0.
Json mergeOutcomes(const Json& condition, const Json& ifTrue, const Json& ifFalse, bool isNumbers = false) {
  if (ifTrue == ifFalse) return ifTrue;
  if (!ifTrue.is_structured() && !ifFalse.is_structured()) {
    if (!isNumbers) refuseScriptPort(kChangingShapes);
    return chooseTraced(condition, ifTrue.is_null() ? Json(0) : ifTrue,
                        ifFalse.is_null() ? Json(0) : ifFalse);
  }
  Json merged = ifTrue.size() > ifFalse.size() ? ifTrue : ifFalse;
  if (merged.is_object() && ifTrue.is_object()) merged.update(ifTrue), merged.update(ifFalse);
  if (!isNumbers && (ifTrue.size() != merged.size() || ifFalse.size() != merged.size()))
    refuseScriptPort(kChangingShapes);
  std::size_t index = 0;
  for (auto part = merged.begin(); part != merged.end(); ++part, ++index) {
    const std::string key = merged.is_object() ? part.key() : "";
    const auto partOf = [&](const Json& whole) {
      return whole.is_object() ? whole.value(key, Json()) : index < whole.size() ? whole.at(index) : Json();
    };
    *part = key == "covers" ? Json(partOf(ifTrue) == true && partOf(ifFalse) == true)
                            : mergeOutcomes(condition, partOf(ifTrue), partOf(ifFalse),
                                            isNumbers || key == "uniforms" || key == "color" ||
                                                key == "triangles" || key == "size");
  }
  return merged;
}

class Tracer {
 public:
  explicit Tracer(ScriptPackage package) : package_(std::move(package)) {
    for (CodePiece& script : package_.scripts)
      script.text = instrumentScript(script.text, Tracing::Everything);
  }

  /// Follows every outcome of the conditions after those that `decisions` settles.
  Json trace(bool isStill, const std::vector<bool>& decisions = {}) {
    if (++runs_ > kMaxTracedRuns)
      refuseScriptPort("too many of its conditions and loops depend on the frame");
    PackageRun run(package_, {}, [&](const std::string& prelude) {
      if (prelude_.empty()) prelude_ = kTraceScript + instrumentScript(prelude, Tracing::Arithmetic);
      return prelude_;
    });
    Json input = toJson(sampleInput(package_, {1280, 720}, 0));
    input.update({{"isTraced", true}, {"decisions", decisions}, {"phase", "start"}});
    run.setUp(input);
    Json frames;
    if (!isStill) frames["start"] = run.takeFrameAsJson();
    for (const char* phase : {"earlier", "frame"}) {
      if (!isStill) input["phase"] = phase;
      run.drawFrame(input);
      frames[phase] = run.takeFrameAsJson();
    }
    if (isStill)
      frames = {{"start", frames["frame"]}, {"earlier", frames["frame"]}, {"frame", frames["earlier"]}};

    const Json conditions = run.engine().call("conditions");
    if (conditions.size() <= decisions.size()) return frames;
    std::array outcomes = {decisions, decisions};
    outcomes[0].push_back(true);
    outcomes[1].push_back(false);
    const Json ifTrue = trace(isStill, outcomes[0]);
    const Json ifFalse = conditions.size() == outcomes[1].size() ? frames : trace(isStill, outcomes[1]);
    return mergeOutcomes(conditions.at(decisions.size()), ifTrue, ifFalse);
  }

 private:
  ScriptPackage package_;
  std::string prelude_;
  int runs_ = 0;
};

/// Compares the formulas of a trace with the numbers of real frames.
class TraceChecker {
 public:
  explicit TraceChecker(ScriptTrace& trace) : trace_(trace) {}

  void check(const Json& drawn, const ScriptInput& input) {
    quantities_ = quantitiesAt(input);
    const Json& expected = trace_.frame.at("calls");
    const Json& calls = drawn.at("calls");
    if (calls.size() != expected.size()) refuseScriptPort(kChangingShapes);
    for (std::size_t index = 0; index < calls.size(); ++index) {
      const Json& traced = expected[index];
      const Json& call = calls[index];
      if (traced.value("pass", Json()) != call.value("pass", Json()) ||
          !holds(traced.at("color"), call.at("color")) ||
          !holds(traced.value("triangles", Json()), call.value("triangles", Json())))
        refuseScriptPort(kChangingShapes);
      if (!call.contains("uniforms")) continue;
      for (const auto& [name, value] : call["uniforms"].items()) {
        if (!holds(traced.at("uniforms").value(name, Json()), value)) trace_.wrongUniforms.insert(name);
      }
      for (const auto& [name, texture] : call.at("textures").items()) {
        if (traced.at("textures").at(name).value("channel", Json()) != texture.value("channel", Json()))
          refuseScriptPort(kChangingShapes);
      }
    }
  }

 private:
  bool holds(const Json& traced, const Json& real) {
    for (std::size_t index = 0; index < std::max(traced.size(), real.size()); ++index) {
      const double expected = index < traced.size() ? evaluate(traced.at(index)) : 0;
      if (index < real.size() && !real.at(index).is_number() && std::isfinite(expected)) return false;
      const double value = index < real.size() && real.at(index).is_number() ? real[index].get<double>() : 0;
      const bool isUndefined = index < real.size() && !real[index].is_number();
      if (!isUndefined && !(std::abs(expected - value) <= 1e-6 * std::max(1., std::abs(value)))) return false;
    }
    return true;
  }

  double evaluate(const Json& number) {
    const auto [formula, isNew] = formulas_.try_emplace(number);
    if (isNew) formula->second = formulaOfTraced(number);
    return formula->second.evaluate(quantities_);
  }

  ScriptTrace& trace_;
  Quantities quantities_{};
  std::map<Json, Formula> formulas_;
};

/// Calls `visit` with each real frame from the second on that draws anything.
void visitRealFrames(const ScriptPackage& package, std::array<int, 2> size, int count,
                     const std::function<void(const Json&, const ScriptInput&)>& visit) {
  PackageRun run(package);
  run.setUp(toJson(sampleInput(package, size, 0)));
  for (int frame = 0; frame < count; ++frame) {
    const ScriptInput input = sampleInput(package, size, frame);
    run.drawFrame(toJson(input));
    Json drawn = run.takeFrameAsJson();
    removeStrokes(drawn);
    if (frame > 0 && !drawn.at("calls").empty()) visit(drawn, input);
  }
}

}  // namespace

ScriptTrace traceScript(const ScriptPackage& package, int checkedFrames) try {
  bool isStill = true;
  visitRealFrames(package, {640, 360}, checkedFrames,
                  [&](const Json&, const ScriptInput&) { isStill = false; });
  const Json frames = Tracer(package).trace(isStill);
  ScriptTrace trace = {frames.at("start"), frames.at("earlier"), frames.at("frame")};
  removeStrokes(trace.start);
  removeStrokes(trace.earlier);
  trace.hasStrokes = removeStrokes(trace.frame);
  TraceChecker checker(trace);
  const auto check = [&](const Json& drawn, const ScriptInput& input) { checker.check(drawn, input); };
  visitRealFrames(package, {640, 360}, checkedFrames, check);
  visitRealFrames(package, {450, 777}, std::min(checkedFrames, kFramesToCheckUniforms), check);
  return trace;
} catch (const Json::exception&) {
  refuseScriptPort(kChangingShapes);
}

UniformTable traceUniforms(const ScriptPackage& package) {
  const ScriptTrace trace = traceScript(package, kFramesToCheckUniforms);
  UniformTable table;
  for (const Json& call : trace.frame["calls"]) {
    if (!call.contains("pass") || !call.contains("uniforms")) continue;
    for (const auto& [name, value] : call["uniforms"].items()) {
      if (!trace.wrongUniforms.contains(name)) table[name] = bindingOf(formulasOfTraced(value));
    }
  }
  return table;
}

void refuseScriptPort(const std::string& reason) {
  throw InputError("not-portable", fmt::format("This script cannot be ported, because {}.", reason));
}

}  // namespace mainimage
