// ISF has one file for all passes. So each pass is first ported to plain GLSL, whose globals are then renamed
// apart, and whose uniforms become variables that main() sets.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/isf/es100.h"
#include "compat/formats/isf/isf.h"
#include "compat/formats/isf/prelude.h"
#include "compat/formats/isf/write_header.h"
#include "compat/formats/manifest/write_manifest.h"
#include "compat/formats/port/shadertoy_code.h"
#include "compat/formats/port/stage_text.h"
#include "compat/glsl/reference_compiler.h"
#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::isf {
namespace {

constexpr const char* kEnableDerivatives =
    "#ifdef GL_OES_standard_derivatives\n#extension GL_OES_standard_derivatives : enable\n#endif\n\n";

// With this before it, glslang can compile an ISF file as the web library does.
constexpr const char* kWebLibrary = R"(#version 100
#define IMG_PIXEL texture2D
#define IMG_NORM_PIXEL texture2D
#define IMG_SIZE(image) RENDERSIZE
precision highp float;
uniform int PASSINDEX, FRAMEINDEX;
uniform float TIME, TIMEDELTA;
uniform vec2 RENDERSIZE;
uniform vec4 DATE;
)";

/// A pass as plain GLSL, with ISF's values for its uniforms.
struct PreparedPass {
  const Pass* pass = nullptr;
  porting::PlainPass plain;
  std::map<int, ChannelCode> channels;
  /// The key is the uniform's name. An array has a value for each element.
  std::map<std::string, std::vector<std::string>> values;
};

PreparedPass prepare(const Shader& shader, const Pass& pass, HeaderWriter& header) {
  PreparedPass prepared{&pass, porting::plainPassOf(shader, pass, "", {.version = std::nullopt})};
  const auto channelCode = [&](int index) -> const ChannelCode* {
    if (pass.channels[index].kind == ChannelKind::Unbound) return nullptr;
    return &(prepared.channels[index] = header.addChannel(pass, pass.channels[index]));
  };
  for (const porting::PlainUniform& uniform : prepared.plain.uniforms) {
    if (uniform.name.find('.') != std::string::npos)
      failPort(pass, "The uniform {} is part of a struct, which ISF cannot set.", uniform.name);
    std::vector<std::string>& values = prepared.values[uniform.name];
    const UniformSemantic semantic = uniform.binding.semantic;
    if (semantic == UniformSemantic::ChannelSampler) {
      channelCode(uniform.binding.channel);
      values = {std::to_string(uniform.binding.channel)};
    } else if (semantic == UniformSemantic::AllChannelSizes) {
      for (int i = 0; i < uniform.type.arraySize; ++i) {
        const ChannelCode* code = channelCode(i);
        values.push_back(code != nullptr ? fmt::format("vec3({}, 1)", code->size) : "vec3(0)");
      }
    } else if (semantic == UniformSemantic::AllChannelSeconds) {
      for (int i = 0; i < uniform.type.arraySize; ++i) {
        const ChannelKind kind = pass.channels[i].kind;
        values.emplace_back(kind == ChannelKind::Music || kind == ChannelKind::Video ? "TIME" : "0.");
      }
    } else {
      values = {header.addUniform(pass, uniform)};
    }
  }
  return prepared;
}

/// Joins the passes into the code that follows the header.
class CodeWriter {
 public:
  CodeWriter(const std::vector<PreparedPass>& passes, porting::NameSet hostNames, bool isEs100)
      : taken_(std::move(hostNames)), isEs100_(isEs100) {
    // The Image pass is written first, so that it keeps its names.
    for (std::size_t index = passes.size(); index-- > 0;) add(passes[index], index, passes.size() > 1);
  }

  [[nodiscard]] std::string text() const {
    static const Pattern derivative(R"(\b(dFdx|dFdy|fwidth)\b)");
    static const Pattern continuation(R"(\\\n)");
    static const Pattern commentedUniform(R"(^[ \t]*uniform\b)");
    // GLSL ES 1.00 cannot continue a line. The web library reads declarations even inside a comment.
    const std::string code = commentedUniform.replace(continuation.replace(code_, ""), "// uniform");
    return fmt::format("{}{}{}{}void main() {{\n{}}}\n", derivative.isIn(code) ? kEnableDerivatives : "",
                       fmt::join(polyfills_, ""), polyfills_.empty() ? "" : "\n", code, calls_);
  }

  /// Quotes the first line that breaks WebGL 1's rules for loops and indices, if there is one.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }

 private:
  void add(const PreparedPass& prepared, std::size_t index, bool isOneOfSeveral) {
    const Pass& pass = *prepared.pass;
    const CodePiece piece{nameOf(pass), prepared.plain.text};
    const ParsedStage parsed = std::move(parseStages({}, {.code = {piece}, .host = Host()}, true).front());
    const glsl::Program& program = parsed.program;
    const std::string suffix = pass.kind == PassKind::Image ? "_" : fmt::format("_{:c}", 'A' + pass.buffer);
    porting::StageText text(parsed, {}, taken_, suffix);
    const std::string sampling = replaceSamplers(pass, program, text.edits(), prepared.channels, suffix);
    updateLegacySyntax(program, text.edits());
    privatizeInterface(program, text.edits());
    const std::string statements = replaceInterface(prepared, program, text, parsed.entry);
    if (isEs100_) {
      replaceLaterBuiltins(program, text.edits(), polyfills_);
      if (const std::optional<int> token = boundLoops(program, text.edits()))
        obstacle_ = locate(piece, program.tokens[*token].place.line).text;
    }
    const std::string heading = isOneOfSeveral ? fmt::format("// ---- {} ----\n\n", nameOf(pass)) : "";
    code_.insert(0, heading + sampling + print(pass, text) + '\n');
    calls_.insert(0, fmt::format("    if (PASSINDEX == {}) {{\n{}    }}\n", index, statements));
    taken_.merge(text.names().globals());
  }

  /// Makes variables of the uniforms. Returns the statements that set them and draw the pass.
  static std::string replaceInterface(const PreparedPass& prepared, const glsl::Program& program,
                                      porting::StageText& text, int entry) {
    std::string statements;
    std::string output;
    for (const porting::Global& global : text.globals()) {
      for (const int index : global.variables) {
        const glsl::Variable& variable = program.variables[index];
        const std::string name = text.names().of(variable);
        if (variable.storage == glsl::Storage::Output) output = name;
        if (variable.storage != glsl::Storage::Uniform || variable.isFromPrelude) continue;
        text.edits().erase({global.tokens.first, global.tokens.first});
        const auto values = prepared.values.find(variable.name);
        if (values == prepared.values.end()) continue;
        if (values->second.front() == variable.name) {  // The host declares an input of this name and type.
          text.undeclare(index);
          text.names().set(variable, variable.name);
          continue;
        }
        for (std::size_t i = 0; i < values->second.size(); ++i) {
          const std::string element = values->second.size() > 1 ? fmt::format("[{}]", i) : "";
          statements += fmt::format("        {}{} = {};\n", name, element, values->second[i]);
        }
      }
    }
    return fmt::format("{}        {}();\n        gl_FragColor = {};\n", statements,
                       text.names().of(program.functions[entry]), output);
  }

  /// The pass's macros end with it.
  static std::string print(const Pass& pass, const porting::StageText& text) {
    for (const porting::MacroHandling macros : porting::kMacroHandlings) {
      // With none of GLSL's own macros defined, code that tests them is expanded, and so suits every host.
      const auto pieces = text.print(macros, "", {});
      if (!pieces) continue;
      const std::string code = porting::asParagraph(fmt::to_string(fmt::join(*pieces, "\n")));
      return code + porting::undefinitions(text.macros(), code);
    }
    failPort(pass, porting::kCannotRewrite);
  }

  porting::NameSet taken_;
  bool isEs100_;
  std::set<std::string> polyfills_;
  std::string code_;
  std::string calls_;
  std::string obstacle_;
};

/// Quotes the first line that GLSL ES 1.00 does not allow, or returns "".
std::string firstLineBeyondEs100(const std::string& header, const std::string& code) {
  Header inputs = readHeader({{"", header}});
  for (Input& input : inputs.inputs) input.follows.clear();
  const CodePiece whole{"", kWebLibrary + declarationsFor(inputs) + code};
  const std::vector<CompilerMessage> errors = checkFragmentShader(whole.text);
  return errors.empty() ? "" : locate(whole, std::max(errors.front().bodyLine, 1)).text;
}

}  // namespace

Port write(const Shader& original, const MediaLibrary& media, const PortSettings& /*settings*/) {
  PortFiles mediaFiles;
  const Shader shader = porting::withMediaBeside(
      porting::asShadertoyShader(original, porting::Destination::CustomHost), media, mediaFiles);
  Port port{.entry = fileStemOf(original) + ".fs", .notes = media.listMissing(original)};
  HeaderWriter header(shader);
  std::vector<PreparedPass> passes;
  for (const Pass& pass : shader.passes) {
    if (pass.kind == PassKind::Cubemap) failPort(pass, "ISF has no Cubemap pass.");
    if (pass.kind == PassKind::Buffer) passes.push_back(prepare(shader, pass, header));
    if (pass.kind == PassKind::Sound)
      port.notes.push_back(
          {Severity::Warning, "not-in-isf", "ISF has no sound, so the port is silent.", nameOf(pass)});
  }
  passes.push_back(prepare(shader, imagePassOf(shader), header));
  for (const PreparedPass& prepared : passes) header.addPass(*prepared.pass);
  append(port.notes, header.notes());

  const Credit credit = creditOf(original);
  const std::string heading = header.text(credit) + '\n' + credit.comment() + '\n';
  const CodeWriter portable(passes, header.names(), true);
  std::string code = portable.text();
  const std::string obstacle =
      portable.obstacle().empty() ? firstLineBeyondEs100(heading, code) : portable.obstacle();
  if (!obstacle.empty()) {
    code = CodeWriter(passes, header.names(), false).text();
    port.notes.push_back(
        {Severity::Warning, "needs-glsl-3",
         fmt::format("The port needs a host with GLSL 3.30 or ES 3.00. ISF's web library has "
                     "only ES 1.00, which does not allow this: {}",
                     printable(trim(obstacle), 100))});
  }
  if (obstacle.empty() && code.starts_with(kEnableDerivatives)) {
    port.notes.push_back({Severity::Note, "needs-derivatives",
                          "A page that plays the port in WebGL 1 must enable OES_standard_derivatives."});
  }
  port.files[port.entry] = heading + code;
  for (const std::string& file : header.importedFiles()) port.files.insert(mediaFiles.extract(file));
  return port;
}

}  // namespace mainimage::isf
