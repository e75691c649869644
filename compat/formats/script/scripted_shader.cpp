#include "compat/formats/script/scripted_shader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/script/run/script_json.h"
#include "compat/formats/script/trace/unscripted_shader.h"

namespace mainimage {
namespace {

class EngineRun : public ScriptRun {
 public:
  explicit EngineRun(ScriptPackage package) : package_(std::move(package)) {}

  ScriptFrame nextFrame(const ScriptInput& input) override {
    const Json json = toJson(input);
    if (!run_ || (run_->restartsOnResize() && input.size != size_)) run_.emplace(package_).setUp(json);
    size_ = input.size;
    run_->drawFrame(json);
    return run_->takeFrame();
  }

  void skipFrame(const ScriptInput& input) override {
    ScriptInput sameSize = input;
    sameSize.size = size_;
    run_.value().drawFrame(toJson(sameSize));
    run_.value().engine().call("dropCalls");
  }

 private:
  ScriptPackage package_;
  std::optional<PackageRun> run_;
  std::array<int, 2> size_{};
};

class EngineScript : public Script {
 public:
  explicit EngineScript(ScriptPackage package) : package_(std::move(package)) {}

  [[nodiscard]] std::unique_ptr<ScriptRun> start() const override {
    return std::make_unique<EngineRun>(package_);
  }
  [[nodiscard]] Shader withoutScript(const Shader& shader) const override {
    return unscriptedShader(shader, package_);
  }

 private:
  ScriptPackage package_;
};

/// Whether the code ends by writing an alpha of 1, and cannot get around that.
bool isOpaque(const Code& fragment) {
  static const Pattern wayAround(R"(\bdiscard\b|\breturn\s*;|\bgl_FragData\b)");
  static const Pattern lastStatement(
      R"([;{}]\s*(\w+)\s*=\s*vec4\s*(\()[^;{}]*,\s*1(?:\.0*)?\s*(\))\s*;\s*\}\s*\z)");
  static const Pattern mainStart(R"(\bvoid\s+main\s*\([^)]*\)\s*\{)");
  const std::string code = withoutComments(textOf(fragment));
  const std::optional<Match> last = lastStatement.find(code);
  const std::optional<Match> main = mainStart.find(code);
  if (!last || !main || wayAround.isIn(code)) return false;
  const auto offsetOf = [&](int group) {
    return static_cast<std::size_t>((*last)[group].data() - code.data());
  };
  const bool isOutput = (*last)[1] == "gl_FragColor" ||
                        Pattern(fmt::format(R"(\bout\s+(\w+\s+)?vec4\s+{}\s*;)", (*last)[1])).isIn(code);
  return isOutput && closingBracket(code, offsetOf(2)) == offsetOf(3) &&
         closingBracket(code, main->end - 1) == code.rfind('}');
}

std::vector<UniformSemantic> inputsNamedIn(const std::string& script) {
  static const Pattern time(
      R"(millis|[fF]rameRate|deltaTime|performance|setTimeout|setInterval|Animation|Clock|Timer|\.time\()");
  static const Pattern date(R"(\bDate\b|\b(year|month|day|hour|minute|second)\s*\()");
  static const Pattern pointer(R"((?i)mouse|pointer|touch|click|\bmoved[xy])");
  std::vector inputs = {UniformSemantic::Resolution, UniformSemantic::Frame};
  if (time.isIn(script)) inputs.push_back(UniformSemantic::Seconds);
  if (date.isIn(script)) inputs.push_back(UniformSemantic::Date);
  if (pointer.isIn(script))
    inputs.insert(inputs.end(), {UniformSemantic::Pointer, UniformSemantic::ShadertoyMouse});
  return inputs;
}

std::string withoutReturns(std::string text) {
  std::erase(text, '\r');
  return text;
}

Code codeOfText(const ScriptPackage& package, const std::string& text) {
  const auto normalized = [](std::string_view code) { return withoutReturns(std::string(trim(code))); };
  if (trim(text).empty()) return {};
  for (const auto& [name, code] : package.files) {
    if (normalized(textOf(code)) == normalized(text)) return code;
  }
  // A template string has no carriage returns, whatever the file has.
  for (const CodePiece& script : package.scripts) {
    const std::string whole = withoutReturns(script.text);
    if (const std::size_t at = whole.find(text); at != std::string::npos)
      return {
          {script.file, text, script.firstLine + static_cast<int>(std::count(&whole[0], &whole[at], '\n'))}};
  }
  return {{fmt::format("a shader made by {}", package.scripts.back().file), text}};
}

/// Returns the names of the uniforms that the script has set in the trial, or has in a string.
std::set<std::string> uniformsOfScript(const ScriptPackage& package, const ScriptTrial& trial) {
  static const Pattern quoted(R"(["'`](\w+)((?:\.\w+|\[\d+\]\.\w+)*))");
  std::map<std::string, std::string> declared;
  for (const ScriptProgram& program : package.programs) declared.merge(uniformTypesOf(program));
  std::set<std::string> names;
  const std::string script = textOf(package.scripts);
  for (const Match& match : quoted.findAll(script)) {
    if (declared.contains(std::string(match[1]))) names.insert(fmt::format("{}{}", match[1], match[2]));
  }
  for (const ScriptFrame& frame : trial.frames) {
    for (const DrawCall& call : frame.calls) {
      if (call.kind != DrawCall::Kind::Pass) continue;
      for (const auto& [name, value] : call.uniforms) names.insert(name);
      for (const auto& [name, texture] : call.textures) names.insert(name);
    }
  }
  return names;
}

std::size_t lastProgramOf(const ScriptTrial& trial) {
  std::size_t last = 0;
  for (const ScriptFrame& frame : trial.frames) {
    for (const DrawCall& call : frame.calls) last = call.kind == DrawCall::Kind::Pass ? call.pass : last;
  }
  return last;
}

std::shared_ptr<const Script> scriptOf(const ScriptPackage& package, const Shader& shader) {
  static const Pattern keys(R"(\b(on)?key)");
  const std::string text = textOf(package.scripts);
  const auto script = std::make_shared<EngineScript>(package);
  // A run can go on while a shader is edited, as long as its uniforms stay the same.
  script->identity = text;
  for (const ScriptProgram& program : package.programs)
    script->identity += fmt::format("{}", uniformTypesOf(program));
  for (const ScriptControl& control : package.controls) script->controls.push_back(control.name);
  for (const Pass& pass : shader.passes) script->isPassOpaque.push_back(isOpaque(pass.code));
  script->reads = inputsNamedIn(text);
  script->readsKeys = keys.isIn(text);
  return script;
}

}  // namespace

ProgramSource sourceOfProgram(const ScriptPackage& package, const ScriptProgram& program) {
  return {codeOfText(package, program.fragment), codeOfText(package, program.vertex)};
}

Diagnostics notesOfUnsupported(const ScriptPackage& package) {
  Diagnostics notes;
  for (const auto& [what, location] : package.unsupported) {
    notes.push_back({Severity::Warning, "unsupported-drawing",
                     fmt::format("The script uses {}, which is not reproduced here.", what), "", location});
  }
  std::ranges::stable_sort(notes, {}, [](const Diagnostic& note) { return note.location.line; });
  return notes;
}

Shader scriptedShader(ScriptPackage package, const ScriptTrial& trial, std::vector<ProgramSource> sources,
                      const Origin& origin, HostConventions conventions) {
  if (const std::size_t image = lastProgramOf(trial); image > 0) {
    std::swap(package.programs[0], package.programs[image]);
    std::swap(sources[0], sources[image]);
  }
  conventions.prelude.insert(0, kScriptVertexData);
  conventions.position = "vec4(hostPosition, 1)";
  for (const std::string& name : uniformsOfScript(package, trial)) conventions.uniforms[name] = setByScript();
  Shader shader = hostedShader(sources.front(), origin, conventions);
  std::ranges::copy(package.media, shader.passes.front().channels.begin());
  for (std::size_t index = 1; index < sources.size(); ++index) {
    Pass& pass = shader.passes.emplace_back(hostedShader(sources[index], origin, conventions).passes.front());
    pass.kind = PassKind::Buffer;
    pass.buffer = static_cast<int>(index) - 1;
  }
  for (ScriptControl& control : package.controls) {
    const auto isUniform = [&](const ScriptProgram& program) {
      return uniformTypesOf(program).contains(control.name);
    };
    while (shader.uniforms.contains(control.name) || std::ranges::any_of(package.programs, isUniform))
      control.name += "Control";
    shader.uniforms[control.name] = control.binding;
  }
  shader.notes = notesOfUnsupported(package);
  shader.fixedSize = trial.fixedSize;
  shader.script = scriptOf(package, shader);
  return shader;
}

}  // namespace mainimage
