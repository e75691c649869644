// Reads p5.js sketches, and fragment shaders that were written for one.
#include <fmt/format.h>

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/formats/common/code_files.h"
#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/folder/folder.h"
#include "compat/formats/p5/write_p5.h"
#include "compat/formats/p5_library/library.h"
#include "compat/formats/script/scripted_shader.h"

namespace mainimage {
namespace {

constexpr Sampler kP5Sampler = {Filter::Linear, Wrap::Clamp, false};

// p5.js sets these before each draw.
constexpr auto kRendererUniforms =
    std::to_array({"uModelMatrix", "uViewMatrix", "uModelViewMatrix", "uProjectionMatrix",
                   "uModelViewProjectionMatrix", "uNormalMatrix", "uMaterialColor", "uTint", "isTexture"});

/// Returns the matrices of the default camera, and of a rect() that fills the canvas.
UniformTable matricesOfFullRect() {
  constexpr double kEyeDistance = 800;
  constexpr double kNear = kEyeDistance / 10;
  constexpr double kFar = kEyeDistance * 10;
  constexpr double kDepth = (kFar + kNear) / (kNear - kFar);
  constexpr double kDepthShift = 2 * kFar * kNear / (kNear - kFar);
  constexpr double kZoom = 2 * kEyeDistance;
  const Formula width = Quantity::Width;
  const Formula height = Quantity::Height;
  const auto rectAt = [&](double z) {
    return bindingOf({width, 0, 0, 0, 0, height, 0, 0, 0, 0, 1, 0, width / -2, height / -2, z, 1});
  };
  return {{"uModelMatrix", rectAt(0)},
          {"uViewMatrix", bindingOf({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -kEyeDistance, 1})},
          {"uModelViewMatrix", rectAt(-kEyeDistance)},
          {"uProjectionMatrix", bindingOf({kZoom / width, 0, 0, 0, 0, -kZoom / height, 0, 0, 0, 0, kDepth, -1,
                                           0, 0, kDepthShift, 0})},
          {"uModelViewProjectionMatrix",
           bindingOf({kZoom, 0, 0, 0, 0, -kZoom, 0, 0, 0, 0, kDepth, -1, -kEyeDistance, kEyeDistance,
                      kDepthShift - kEyeDistance * kDepth, kEyeDistance})}};
}

/// Without a sketch, the shader fills the image, and its uniforms have their usual meanings.
Shader readShaderAlone(const ProgramSource& source, const Origin& origin) {
  static const Pattern placesCorners(R"(Matrix|\b2\b)");
  const std::string code = withoutComments(textOf(source.fragment));
  HostConventions conventions{.uniforms = matricesOfFullRect(), .imageSampler = kP5Sampler};
  conventions.uniforms.merge(conventionalUniforms());
  // A vertex shader that outputs its position unchanged expects a quad() from -1 to 1.
  if (source.vertex.empty() || placesCorners.isIn(withoutComments(textOf(source.vertex))))
    conventions.position = "vec4(uv, 0, 1)";
  if (source.vertex.empty() && countWord(code, "canvasSize") + countWord(code, "texelSize") > 0) {
    conventions.prelude = vertexInputFunction("vTexCoord", "vec4(uv.x, 1. - uv.y, 0, 1)");
    conventions.uniforms["canvasSize"] = {UniformSemantic::Resolution};
    conventions.uniforms["texelSize"] =
        bindingOf({1 / Formula(Quantity::Width), 1 / Formula(Quantity::Height)});
  }
  return hostedShader(source, origin, std::move(conventions));
}

/// Finds the shaders that a sketch loads. On a page, the page's own program stands for the files.
class SketchCode {
 public:
  SketchCode(const ProgramSource& source, const Origin& origin) : source_(source), origin_(origin) {}

  std::optional<Code> operator()(const std::string& name) {
    static const Pattern vertexName(R"((?i)vert|\bvs)");
    // These may have been repaired, or have had their includes resolved.
    for (const Code* given : {&source_.fragment, &source_.vertex}) {
      if (std::ranges::count(*given, std::filesystem::path(name).lexically_normal().generic_string(),
                             &CodePiece::file) > 0)
        return *given;
    }
    if (const std::optional<CodePiece> file = readCodeBeside(origin_, name, files))
      return withIncludes({*file}, origin_, {}, files);
    if (!isOnPage()) return std::nullopt;
    if (vertexName.isIn(name)) return source_.vertex;
    return std::exchange(hasGivenFragment_, true) ? std::nullopt : std::optional(source_.fragment);
  }

  [[nodiscard]] bool isOnPage() const {
    return !source_.fragment.empty() && source_.fragment.back().file == origin_.name &&
           !hasShaderExtension(origin_.name);
  }

  std::vector<std::filesystem::path> files;

 private:
  const ProgramSource& source_;
  const Origin& origin_;
  bool hasGivenFragment_ = false;
};

/// A page often shows the strings that a sketch makes its shader of apart from the sketch.
std::string variablesForPageCode(const ProgramSource& source) {
  static const Pattern creation(
      R"((?:createShader\s*\(|p5\.Shader\s*\([^,()]*,)\s*(\w+)\s*,\s*(\w+)\s*\)|createFilterShader\s*\(\s*(\w+)\s*\))");
  const std::string script = textOf(source.sketch);
  const std::optional<Match> names = creation.find(script);
  if (!names) return "";
  const Json variables = {{std::string((*names)[1]), textOf(source.vertex)},
                          {fmt::format("{}{}", (*names)[2], (*names)[3]), textOf(source.fragment)}};
  return fmt::format("Object.assign(globalThis, {});\n", toJsonLine(variables));
}

bool drawsWithShaderOrMedia(const ScriptTrial& trial) {
  return std::ranges::any_of(trial.frames, [](const ScriptFrame& frame) {
    return std::ranges::any_of(frame.calls, [](const DrawCall& call) {
      return call.kind == DrawCall::Kind::Pass || !call.textures.empty();
    });
  });
}

/// Throws if there is nothing to show, because the sketch has no shader or draws it only on what we lack.
void requireImage(const ScriptPackage& package, const ScriptTrial& trial, bool isOnPage) {
  static const Pattern mesh(R"(\A(box|sphere|ellipsoid|cylinder|cone|torus|model|arc|text)\(\))");
  if (drawsWithShaderOrMedia(trial)) return;
  for (const auto& [what, location] : package.unsupported) {
    if (!mesh.isIn(what) || package.programs.empty()) continue;
    throw ShaderError({{.id = "unsupported-drawing",
                        .message = fmt::format(
                            "The sketch draws its shader only on {}, which is not reproduced here.", what),
                        .location = location}});
  }
  // A whole sketch may start to draw later, but an excerpt on a page never will.
  if (!package.programs.empty() && !isOnPage) return;
  throw ShaderError({{.id = "no-entry-point",
                      .message = "This p5.js sketch draws with no shader.",
                      .location = {package.scripts.back().file}}});
}

Shader readSketch(const ProgramSource& source, const Origin& origin, SketchCode& code) {
  ScriptPackage package = p5::packageOf(source.sketch);
  package.elements = source.elements;
  if (code.isOnPage()) package.library += variablesForPageCode(source);
  const ScriptTrial trial = tryScript(package, std::ref(code));
  requireImage(package, trial, code.isOnPage());

  std::vector<ProgramSource> programs;
  for (const ScriptProgram& program : package.programs) programs.push_back(sourceOfProgram(package, program));
  if (code.isOnPage() && programs.size() == 1 && textOf(source.fragment).find("${") == std::string::npos) {
    programs[0].fragment = source.fragment;
    if (!source.vertex.empty()) programs[0].vertex = source.vertex;
  }
  if (programs.empty()) programs.push_back({{{"", "void main() { gl_FragColor = vec4(0); }"}}});

  HostConventions conventions{.imageSampler = kP5Sampler};
  conventions.prelude = vertexInputFunction("aNormal", "vec4(hostNormal, 0)") +
                        vertexInputFunction("aVertexColor", "hostColor");
  for (const char* name : kRendererUniforms) conventions.uniforms[name] = setByScript();
  if (countWord(textOf(source.sketch), "setUniform") == 0) conventions.uniforms.merge(conventionalUniforms());
  return scriptedShader(std::move(package), trial, std::move(programs), origin, std::move(conventions));
}

Shader readP5(const ProgramSource& source, const Origin& origin) {
  if (source.sketch.empty()) return readShaderAlone(source, origin);
  SketchCode code(source, origin);
  Shader shader;
  try {
    shader = readSketch(source, origin, code);
  } catch (const ShaderError& error) {
    shader = readShaderAlone(source, origin);
    Diagnostic failure = error.diagnostics().front();
    // A page may show only a part of its sketch, and a user who names a shader wants to see that.
    const bool isSketchOpened = source.fragment.empty() || origin.name.ends_with(".js");
    if (isSketchOpened || failure.id == "script-limit") {
      shader.faults = {failure};
    } else {
      failure.severity = Severity::Warning;
      failure.message += " So the shader is drawn without the sketch.";
      shader.notes.push_back(failure);
    }
  }
  shader.files = code.files;
  return shader;
}

Guess detectP5(const Clues& clues) {
  if (!clues.source.sketch.empty() && (clues.hasMain || clues.source.fragment.empty()))
    return {Guess::Certain, "a sketch runs it"};
  static const Pattern vertexData(R"(\b(vTexCoord|aPosition|aTexCoord)\b)");
  if (!clues.hasMain || (!vertexData.isIn(clues.code) && !vertexData.isIn(textOf(clues.source.vertex))))
    return {};
  return {Guess::Certain, "it uses p5.js's vertex data"};
}

}  // namespace

extern const Format kP5Format = {.name = "p5",
                                 .traits = {.glsl = HostTraits::Glsl::WebGl1, .showsAlpha = true},
                                 .detect = detectP5,
                                 .read = readP5,
                                 .writer = {writeP5, "A p5.js sketch", ImageEncoding::Common}};

}  // namespace mainimage
