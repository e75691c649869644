// Reads three.js pages and modules by running them on our stand-in for the library, in three_library/.
#include <fmt/format.h>

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/well_known_uniforms.h"
#include "compat/formats/manifest/manifest.h"
#include "compat/formats/script/run/page_scripts.h"
#include "compat/formats/script/run/script_json.h"
#include "compat/formats/script/scripted_shader.h"
#include "compat/formats/script/trace/trace.h"
#include "compat/formats/three/material.h"
#include "compat/formats/three/project.h"
#include "compat/formats/three/write_three.h"

namespace mainimage {
namespace three {
namespace {

constexpr const char* kName = "three";
constexpr HostTraits kTraits = {.glsl = HostTraits::Glsl::WebGl1Or2, .showsAlpha = true};

/// Draws the material on a quad that fills the image.
Shader quadShader(const ProgramSource& source, const MaterialSettings& settings, const Origin& origin) {
  try {
    return hostedShader(completeMaterial(source, settings), origin, materialConventions());
  } catch (const ShaderError& error) {
    Shader shader = hostedShader(source, origin, {});
    shader.faults = error.diagnostics();
    return shader;
  }
}

/// Gives the uniforms that nothing sets their usual meanings, and samplers a channel.
void bindUsualUniforms(Shader& shader) try {
  shader.traits = kTraits;
  const std::vector<DeclaredUniform> declared = translate(shader, shader.passes.front()).uniforms;
  bindWellKnownUniforms(shader, declared);
  bindRemainingUniforms(shader, declared);
} catch (const ShaderError&) {  // Compiling reports it.
}

/// Nothing updates the uniforms of a snippet. So its time, resolution and mouse get their usual meanings, and
/// the others keep their values.
Shader snippetShader(const ScriptPackage& package, const DrawCall& call, const Origin& origin) {
  const ScriptProgram& program = package.programs[call.pass];
  Shader shader =
      quadShader(sourceOfProgram(package, program), readMaterialSettings(program.settings), origin);
  for (const auto& [name, texture] : call.textures) {
    if (const std::optional<int> channel = claimChannel(shader, name)) {
      shader.passes.front().channels[*channel] = package.media[texture.index];
      shader.passes.front().channels[*channel].sampler = texture.sampler;
    }
  }
  Shader usual = shader;
  bindUsualUniforms(usual);
  for (const auto& [name, binding] : traceUniforms(package)) {
    const auto known = usual.uniforms.find(name);
    const bool isUsual = known != usual.uniforms.end() && known->second.semantic != UniformSemantic::Constant;
    if (!isUsual || binding.semantic != UniformSemantic::Constant) shader.uniforms[name] = binding;
  }
  bindUsualUniforms(shader);
  append(shader.notes, notesOfUnsupported(package));
  return shader;
}

const DrawCall& requireDrawing(const ScriptPackage& package, const ScriptTrial& trial) {
  for (const ScriptFrame& frame : trial.frames) {
    const auto isDrawing = [](const DrawCall& call) { return call.kind == DrawCall::Kind::Pass; };
    const auto last = std::find_if(frame.calls.rbegin(), frame.calls.rend(), isDrawing);
    if (last != frame.calls.rend()) return *last;
  }
  Diagnostics errors = notesOfUnsupported(package);
  for (Diagnostic& error : errors) error.severity = Severity::Error;
  errors.push_back(
      {.id = errors.empty() ? "no-entry-point" : "unsupported-drawing",
       .message =
           "This three.js script draws no ShaderMaterial on a plane, a box, a sphere or a BufferGeometry.",
       .location = {package.scripts.back().file}});
  throw ShaderError(std::move(errors));
}

Shader runProject(Project& project, const Origin& origin) {
  ScriptPackage& package = project.package;
  const ScriptTrial trial =
      tryScript(package, [&](const std::string& url) { return readShaderFile(url, origin, project.files); });
  const DrawCall& drawing = requireDrawing(package, trial);
  const auto isLayer = [](const auto& texture) { return texture.second.isLayer; };
  Shader shader;
  if (project.isSnippet && std::ranges::none_of(drawing.textures, isLayer)) {
    shader = snippetShader(package, drawing, origin);
  } else {
    std::vector<ProgramSource> sources;
    for (const ScriptProgram& program : package.programs)
      sources.push_back(
          completeMaterial(sourceOfProgram(package, program), readMaterialSettings(program.settings)));
    HostConventions conventions = materialConventions();
    for (auto& [name, binding] : conventions.uniforms) binding = setByScript();
    conventions.prelude += vertexInputFunction("normal", "vec4(hostNormal, 0)");
    shader = scriptedShader(package, trial, std::move(sources), origin, std::move(conventions));
  }
  for (Channel& channel : shader.passes.front().channels) {
    if (needsFile(channel.kind)) channel.media.path = pathOfUrl(channel.media.path, origin);
  }
  const char* manner = project.isSnippet ? " It has no renderer, so its last material fills the image." : "";
  shader.notes.insert(shader.notes.begin(),
                      {Severity::Note, "dialect",
                       fmt::format("Read as a script for three.js r{}.{}", project.revision, manner)});
  return shader;
}

/// Runs the module for its materials and its manifest, so that edits to it count.
Shader readPort(const ScriptPackage& package, const Origin& origin) {
  PackageRun run(package, [](const std::string&) { return std::nullopt; });
  run.setUp(toJson(ScriptInput()));
  const Json port = run.engine().call("describePort");
  Shader shader =
      manifest::read(toJsonLine(port.value("manifest", Json())), origin, [&](const std::string& name, bool) {
        const Json code = port.value("code", Json::object()).value(name, Json());
        if (!code.is_string())
          throw InputError("bad-manifest", fmt::format("{} has no material for the pass {}.", origin.name,
                                                       printable(name, 80)));
        return "#version 300 es" + code.get<std::string>();
      });
  const CodePiece& module = package.scripts.back();
  for (Pass& pass : shader.passes) {
    CodePiece& piece = pass.code.back();
    const std::size_t start = module.text.find(fmt::format("\"{}\": materialOf(", piece.file));
    if (start != std::string::npos) piece = {module.file, piece.text, locateOffset({module}, start).line};
  }
  return shader;
}

std::optional<Collection> openThree(std::string_view text, const Origin& origin) {
  const bool isScriptFile =
      origin.name.ends_with(".js") || origin.name.ends_with(".mjs") || isWebPage(text, origin.name);
  const bool isPastedScript =
      text.find("fragmentShader") != std::string_view::npos && text.size() < (1 << 20);
  if ((!origin.dialect.empty() && origin.dialect != kName) || (!isScriptFile && !isPastedScript))
    return std::nullopt;
  std::optional<Project> project = projectOf(text, origin);
  if (!project) return std::nullopt;
  Shader shader;
  try {
    shader = project->isPort ? readPort(project->package, origin) : runProject(*project, origin);
  } catch (const ShaderError& error) {
    Diagnostic failure = error.diagnostics().front();
    // It may be an article, TypeScript or JSX, in which the search for pasted programs can still find the
    // GLSL.
    const bool isExcerpt = !isScriptFile || project->isSnippet;
    if (isExcerpt && countWord(text, "main") > 0 &&
        (failure.id == "no-entry-point" || (!isScriptFile && failure.id == "script-syntax")))
      return std::nullopt;
    shader = quadShader(project->pageShaders, {}, origin);
    if (failure.id == "script-error" && !project->pageShaders.fragment.empty()) {
      failure.severity = Severity::Warning;
      failure.message += " So the shader is drawn without the script.";
      shader.notes.push_back(failure);
      bindUsualUniforms(shader);
    } else {
      shader.faults = error.diagnostics();
    }
  }
  shader.dialect = kName;
  shader.files = std::move(project->files);
  return collectionOf(std::move(shader));
}

Guess detectThree(const Clues& clues) {
  if (!clues.hasMain || !reliesOnThree(clues.code, withoutComments(textOf(clues.source.vertex)))) return {};
  return {Guess::Certain, "it uses names that three.js declares"};
}

}  // namespace
}  // namespace three

extern const Format kThreeFormat = {
    .name = three::kName,
    .traits = three::kTraits,
    .open = three::openThree,
    .detect = three::detectThree,
    .read = [](const ProgramSource& source,
               const Origin& origin) { return three::quadShader(source, {}, origin); },
    .feedsWellKnownUniforms = true,
    .writer = {three::write, "An ES module for three.js, with an example page", ImageEncoding::Common}};

}  // namespace mainimage
