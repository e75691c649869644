#include "compat/formats/port/shadertoy_code.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/formats/port/stage_text.h"
#include "compat/glsl/emit/entry_point.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/emit/translate.h"
#include "compat/glsl/rewrite/names.h"
#include "compat/glsl/rewrite/rewrites.h"
#include "compat/model/size_formula.h"

namespace mainimage::porting {
namespace {

NameSet shadertoyNames() {
  NameSet names = {"mainImage", kPointerUniform, kWindowSizeUniform, "st_assert"};
  for (int i = kChannelCount; i < kMaxChannels; ++i) names.insert(fmt::format("iChannel{}", i));
  for (const auto& [name, binding] : shadertoyUniforms()) names.insert(name.substr(0, name.find('.')));
  return names;
}

class PassConverter {
 public:
  PassConverter(const Shader& shader, const Pass& pass, Destination destination, UniformTable& kept)
      : shader_(shader), pass_(pass), destination_(destination), kept_(kept) {}

  std::string convert() {
    std::vector<ParsedStage> stages = parseStages(shader_, pass_, true);
    ParsedStage& fragment = stages.front();
    std::optional<ParsedStage> vertex;
    if (stages.size() > 1) vertex = std::move(stages.back());
    Host host = *pass_.host;
    host.isEightBit |= pass_.target.format == PixelFormat::Rgba8;
    const auto shade = [&] { return hostedShadeFunction(host, fragment, vertex); };

    StageText fragmentText(fragment, namesUsedBy(shade()), shadertoyNames());
    std::string text = rewrite(fragmentText, fragment);
    NameSet macros = fragmentText.macros();
    NameSet globals = fragmentText.names().globals();
    std::optional<StageText> vertexText;
    if (vertex) {
      NameSet taken = shadertoyNames();
      for (const std::string_view word : wordsOf(text)) taken.emplace(word);
      std::string vertexCode =
          rewrite(vertexText.emplace(*vertex, namesUsedBy(shade(), StageKind::Vertex), taken, "_vertex"),
                  *vertex, true);
      text =
          fmt::format("// The vertex shader, which mainImage() runs at the corners of the image.\n{}{}\n{}",
                      vertexCode, undefinitions(vertexText->macros(), text), text);
      macros.merge(vertexText->macros());
      globals.merge(vertexText->names().globals());
    }
    if (!pass_.target.isSized()) absl::StrReplaceAll({{kWindowSizeUniform, "iResolution"}}, &assignments_);
    const ShadeCode shading =
        shadeCodeOf(shade(), fragmentText.names(), vertexText ? &vertexText->names() : nullptr);
    const std::string entry =
        fmt::format("{0}void mainImage(out vec4 {1}, in vec2 {2}) {{\n{3}{4}    {1} = {5};\n}}\n",
                    shading.helpers, uniqueName("fragColor", globals), uniqueName("fragCoord", globals),
                    assignments_, shading.statements, shading.color);
    if (countWord(assignments_, kPointerUniform) > 0) text.insert(0, "uniform vec3 iPointer;\n\n");
    if (countWord(assignments_, kWindowSizeUniform) > 0) text.insert(0, "uniform vec2 iWindowSize;\n\n");
    return text + '\n' + undefinitions(macros, entry) + entry;
  }

  [[nodiscard]] bool readsPointer() const { return readsPointer_; }

 private:
  std::string rewrite(StageText& text, ParsedStage& parsed, bool isVertex = false) {
    const glsl::Program& program = parsed.program;
    updateLegacySyntax(program, text.edits());
    privatizeInterface(program, text.edits());
    parsed.initializers = deferGlobalInitializers(program, text.edits(), isVertex ? "mI_init" : "mi_init");
    if (parsed.isDesktop) makeConversionsExplicit(program, text.edits());
    for (const Global& global : text.globals()) feed(text, program, global, isVertex);
    for (const MacroHandling macros : kMacroHandlings) {
      const auto pieces = text.print(macros, "", shadertoyPreprocessorOptions(pass_.kind));
      if (!pieces) continue;
      const std::string prelude = asParagraph(pieces->front());
      return prelude + (prelude.empty() ? "" : "\n") +
             asParagraph(fmt::to_string(fmt::join(pieces->begin() + 1, pieces->end(), "\n")));
    }
    failPort(pass_, kCannotRewrite);
  }

  /// The uniforms of one declaration either all stay uniforms, or all become variables that mainImage() sets.
  void feed(StageText& text, const glsl::Program& program, const Global& global, bool isVertex) {
    std::vector<int> own;
    bool mayStay = !isVertex;
    for (const int index : global.variables) {
      const glsl::Variable& variable = program.variables[index];
      if (variable.isFromPrelude && (!text.isNeeded(index) || variable.name.starts_with("gl_"))) continue;
      if (variable.isFromPrelude && (isVertex || shadertoyNames().contains(variable.name)))
        text.names().renameLike(variable, variable.name + (isVertex ? "_vertex" : "_"));
      if (variable.storage != glsl::Storage::Uniform) continue;
      const auto found = shader_.uniforms.find(variable.name);
      if (text.isNeeded(index) && found != shader_.uniforms.end() &&
          found->second.channel >= channelCountOf(pass_))
        failPort(pass_, "Nothing is bound to channel {}, which {} reads.", found->second.channel,
                 variable.name);
      if (const std::string name = shadertoyNameOf(variable, shader_.uniforms); !name.empty()) {
        text.undeclare(index);
        text.names().set(variable, name);
        continue;
      }
      own.push_back(index);
      mayStay &= !text.isNeeded(index) || staysUniform(variable);
    }
    for (const int index : own) {
      const glsl::Variable& variable = program.variables[index];
      if (!text.isNeeded(index)) continue;
      const std::string name = text.names().of(variable);
      const auto binding = shader_.uniforms.find(variable.name);
      if (mayStay && binding != shader_.uniforms.end()) kept_[name] = binding->second;
      if (!mayStay) assign(program, variable.type, name, variable.name);
    }
    for (int at = global.tokens.first; !mayStay && !own.empty() && at < global.tokens.last; ++at) {
      if (program.tokens[at].is("uniform")) text.edits().erase({at, at});
    }
  }

  [[nodiscard]] bool staysUniform(const glsl::Variable& variable) const {
    const auto binding = shader_.uniforms.find(variable.name);
    if (!variable.type.isScalar() && !variable.type.isVector()) return false;
    return binding == shader_.uniforms.end() ||
           (destination_ == Destination::CustomHost && binding->second.semantic == UniformSemantic::Constant);
  }

  /// `path` is the uniform's name in the table, where a struct's members have entries of their own.
  void assign(const glsl::Program& program, const glsl::Type& type, const std::string& name,
              const std::string& path) {
    if (type.base == glsl::BaseType::Struct) {
      const auto member = shader_.uniforms.lower_bound(path + '[');
      if (type.isArray() && member != shader_.uniforms.end() && member->first.starts_with(path + '['))
        failPort(pass_, "The uniform {} is an array of structs.", path);
      if (type.isArray()) return;
      for (const glsl::Field& field : program.structs[type.structure].fields)
        assign(program, field.type, name + '.' + field.name, path + '.' + field.name);
      return;
    }
    const auto binding = shader_.uniforms.find(path);
    if (binding == shader_.uniforms.end()) return;
    rejectPerFrameUniform(pass_, path, binding->second);
    readsPointer_ |= dependsOn(binding->second, UniformSemantic::Pointer);
    assignments_ += fmt::format("    {} = {};\n", name,
                                valueInGlsl(binding->second, type, destination_ == Destination::CustomHost));
  }

  const Shader& shader_;
  const Pass& pass_;
  Destination destination_;
  UniformTable& kept_;
  std::string assignments_;
  bool readsPointer_ = false;
};

/// Whether mainImage() code declares a uniform such as u_time, which Shadertoy would leave at 0.
bool needsOtherUniforms(const Shader& shader) {
  const NameSet known = shadertoyNames();
  return std::ranges::any_of(shader.uniforms, [&](const UniformTable::value_type& entry) {
    const UniformSemantic semantic = entry.second.semantic;
    return semantic != UniformSemantic::Constant && semantic != UniformSemantic::PerFrame &&
           !known.contains(entry.first.substr(0, entry.first.find('.')));
  });
}

/// Makes each pass a complete fragment shader, whose uniforms PassConverter then sets.
Shader withMainFunctions(Shader shader) {
  for (Pass& pass : shader.passes) {
    pass.host.emplace().prelude = "#define HW_PERFORMANCE 1\n";
    pass.code.push_back({"", kMainOfMainImage});
  }
  return shader;
}

/// A uniform in a buffer's size stays one where the host sets constants, and otherwise becomes its value.
void convertSize(const Shader& shader, Pass& pass, Destination destination, UniformTable& kept) {
  for (std::string* formula : {&pass.target.width, &pass.target.height}) {
    *formula = replaceSizeUniforms(*formula, [&](std::string_view name) {
      const auto found = shader.uniforms.find(name);
      if (found == shader.uniforms.end() || found->second.constant.empty())
        failPort(pass, "Its size depends on {}, which is not a constant.", name);
      if (destination == Destination::Shadertoy) return fmt::to_string(found->second.constant.front());
      kept.insert(*found);
      return fmt::format("${}", name);
    });
  }
}

}  // namespace

Shader asShadertoyShader(const Shader& shader, Destination destination) {
  if (!shader.faults.empty()) throw ShaderError(shader.faults);
  Shader converted = shader;
  converted.notes.clear();
  if (std::ranges::none_of(shader.passes, [](const Pass& pass) { return pass.host.has_value(); }))
    return needsOtherUniforms(shader) ? asShadertoyShader(withMainFunctions(shader), destination) : converted;
  converted.dialect = Shader().dialect;
  converted.traits = {};
  converted.common.clear();
  converted.uniforms = shadertoyUniforms();
  if (destination == Destination::CustomHost) converted.uniforms[kPointerUniform] = pointerUniform();
  bool readsPointer = false;
  for (Pass& pass : converted.passes) {
    // This also throws any errors with the author's line numbers.
    if (translate(shader, pass).needs.storageImages)
      failPort(pass, "It uses compute images (computeTex), which no target has.");
    if (pass.host->readsSpectrum) {
      converted.notes.push_back({Severity::Warning, "approximate-fft",
                                 "The port estimates the FFT textures from Shadertoy's audio texture, so it "
                                 "reacts to sound a little differently."});
    }
    pass.target.usedSide = 0;
    if (pass.kind == PassKind::Cubemap || pass.kind == PassKind::Sound)
      failPort(pass, "It is a Cubemap or Sound pass with a main() of its own.");
    PassConverter converter(shader, pass, destination, converted.uniforms);
    std::string text = converter.convert();
    readsPointer |= converter.readsPointer();
    pass.code = {{nameOf(pass), std::move(text)}};
    pass.host.reset();
    convertSize(shader, pass, destination, converted.uniforms);
    if (pass.target.isSized()) converted.uniforms[kWindowSizeUniform] = windowSizeUniform();
    for (int i = kChannelCount; i < channelCountOf(pass); ++i)
      converted.uniforms[fmt::format("iChannel{}", i)] = {UniformSemantic::ChannelSampler, i};
  }
  if (readsPointer && destination == Destination::Shadertoy) {
    converted.notes.push_back(
        {Severity::Warning, "no-hover",
         "Shadertoy has no hover, so the pointer now moves only while a button is held."});
  }
  return converted;
}

}  // namespace mainimage::porting
