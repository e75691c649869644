#include "compat/formats/port/plain_pass.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include <utility>
#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/formats/port/shadertoy_code.h"
#include "compat/formats/port/stage_text.h"
#include "compat/glsl/analysis/ranges.h"
#include "compat/glsl/analysis/uninitialized.h"
#include "compat/glsl/emit/entry_point.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/emit/translate.h"
#include "compat/glsl/parse/builtins.h"
#include "compat/glsl/reference_compiler.h"
#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::porting {
namespace {

constexpr const char* kCubeUniforms =
    "uniform int iFace;  // 0 to 5 for +X, -X, +Y, -Y, +Z, -Z, each of 1024 by 1024 pixels\n"
    "uniform vec3 iRayOrigin;  // 0\n";

/// These parts provably need neither WebGL's zero initialization nor its index clamping, so they stay as the
/// author wrote them.
struct SafeParts {
  glsl::SkipMask variables;
  glsl::SkipMask functions;
  glsl::SkipMask indices;
};

SafeParts findSafeParts(const glsl::Program& program, int entry) {
  SafeParts safe{glsl::SkipMask(program.variables.size(), true),
                 glsl::SkipMask(program.functions.size(), true)};
  const glsl::UninitializedUses unwritten = findUninitializedUses(program, entry, glsl::Strictness::Sound);
  for (const int function : unwritten.missingReturns) safe.functions[function] = false;
  // Variables are grouped by source offset, so one edit to a macro's definition covers all its expansions.
  const auto spellingOf = [&](const glsl::Variable& variable) {
    return program.tokens[variable.declarator.last].offset;
  };
  std::set<int> spellings;
  for (const glsl::UninitializedRead& read : unwritten.reads)
    spellings.insert(spellingOf(program.variables[read.variable]));
  for (std::size_t index = 0; index < program.variables.size(); ++index) {
    const glsl::Variable& variable = program.variables[index];
    safe.variables[index] = !variable.isFromPrelude && !spellings.contains(spellingOf(variable));
  }

  const glsl::Ranges ranges(program);
  for (const glsl::Expression& expression : program.expressions) {
    if (expression.kind == glsl::ExpressionKind::Index && !ranges.staysInBounds(expression))
      spellings.insert(program.tokens[expression.keyToken].offset);
  }
  for (const glsl::Expression& expression : program.expressions) {
    safe.indices.push_back(expression.kind == glsl::ExpressionKind::Index &&
                           !spellings.contains(program.tokens[expression.keyToken].offset));
  }
  return safe;
}

/// const mat2 m = inverse(n);   ->   mat2 m = inverse(n);
///
/// GLSL allows that constant, but glslang cannot fold it and rejects it. Everything that depends on such a
/// value is marked in `program` as not constant, so that later rewrites treat it that way.
void relaxConstants(glsl::Program& program, glsl::Edits& edits) {
  static const Pattern isUnfolded(
      R"(\A(transpose|inverse|determinant|matrixCompMult|a?(sin|cos|tan)h|\w+BitsTo\w+|(un)?pack\w+)\z)");
  std::vector<int> keywords;  // The positions of the `const` tokens.
  for (int at = 0; at < std::ssize(program.tokens); ++at) {
    if (program.tokens[at].is("const")) keywords.push_back(at);
  }
  const auto keywordOf = [&](const glsl::Variable& variable) {
    return *std::prev(std::ranges::lower_bound(keywords, variable.declarator.first));
  };
  std::set<int> dropped;
  const auto isNoLongerConstant = [&](const glsl::Expression& expression) {
    if (expression.kind == glsl::ExpressionKind::Length) return false;
    if (expression.kind == glsl::ExpressionKind::Variable) {
      // Its initializer was visited earlier, so a chain of constants needs only one round.
      const glsl::Variable& variable = program.variables[expression.symbol];
      return !variable.isConst ||
             (variable.initializer != glsl::kNone && !program.expressions[variable.initializer].isConstant);
    }
    return (expression.builtin != nullptr && isUnfolded.isIn(expression.builtin->name)) ||
           std::ranges::any_of(expression.operands,
                               [&](int each) { return !program.expressions[each].isConstant; });
  };
  // The variables of one declaration share its `const`, so dropping it can affect ones already visited.
  for (std::size_t count = 1; std::exchange(count, dropped.size()) != dropped.size();) {
    for (glsl::Expression& expression : program.expressions)
      expression.isConstant = expression.isConstant && !isNoLongerConstant(expression);
    for (const glsl::Variable& variable : program.variables) {
      if (variable.isConst && variable.initializer != glsl::kNone &&
          !program.expressions[variable.initializer].isConstant)
        dropped.insert(keywordOf(variable));
    }
    for (glsl::Variable& variable : program.variables)
      variable.isConst = variable.isConst && !dropped.contains(keywordOf(variable));
  }
  for (const int keyword : dropped) edits.erase({keyword, keyword});
}

glsl::PreprocessorOptions macrosOf(GlslVersion version) {
  if (version == GlslVersion::Core330) return {.predefined = {{"__VERSION__", "330"}, {"__FILE__", "0"}}};
  glsl::PreprocessorOptions options = shadertoyPreprocessorOptions(PassKind::Image);
  options.predefined.erase("HW_PERFORMANCE");
  return options;
}

std::string languageLines(GlslVersion version, std::string_view code) {
  static const Pattern packs(R"(\b(un)?pack(Snorm|Unorm|Half)2x16\b)");
  if (version == GlslVersion::Core330)
    return packs.isIn(code) ? "#extension GL_ARB_shading_language_packing : enable\n\n" : "";
  std::string lines;
  for (const std::string_view type : {"float", "int", "sampler2D", "sampler3D", "samplerCube"}) {
    if (!type.starts_with("sampler") || countWord(code, type) > 0)
      lines += fmt::format("precision highp {};\n", type);
  }
  return lines + '\n';
}

class PlainWriter {
 public:
  PlainWriter(const Shader& shader, const Pass& pass, const PlainOptions& options)
      : shader_(shader),
        pass_(pass),
        parsed_(std::move(parseStages(shader, pass, true).front())),
        text_(parsed_, namesUsedBy(shade({})), {"iFace", "iRayOrigin"}) {
    footer_ = footerOf(shadeCodeOf(shade(rewrite(options)), text_.names()));
    declareUniforms();
  }

  /// Returns nothing if the code printed with this MacroHandling does not preprocess to the edited tokens.
  [[nodiscard]] std::optional<std::string> write(const std::string& heading, GlslVersion version,
                                                 MacroHandling macros) const {
    static const Pattern continuation(R"(\\\n)");
    const std::string definitions = text_.mentions("HW_PERFORMANCE") ? "#define HW_PERFORMANCE 1\n" : "";
    const auto pieces = text_.print(macros, definitions, macrosOf(version));
    if (!pieces) return std::nullopt;
    const auto firstOfPass = pieces->begin() + 1 + std::ssize(shader_.common);
    const auto paragraphOf = [](auto first, auto end) {
      return asParagraph(fmt::to_string(fmt::join(first, end, "\n")));
    };
    std::string code = declarations_ + asParagraph(pieces->front());
    if (!shader_.common.empty()) {
      code += fmt::format("\n// ---- Common ----\n\n{}\n// ---- {} ----\n",
                          paragraphOf(pieces->begin() + 1, firstOfPass), nameOf(pass_));
    }
    code += fmt::format("\n{}\n{}", paragraphOf(firstOfPass, pieces->end()), footer_);
    const bool isEs = version == GlslVersion::Es300;
    if (!isEs) code = continuation.replace(code, "");  // Line continuations need desktop GLSL 4.20.
    return fmt::format("#version {}\n{}\n{}{}", isEs ? "300 es" : "330 core", heading,
                       languageLines(version, code), code);
  }

  [[nodiscard]] const std::vector<PlainUniform>& uniforms() const { return uniforms_; }

 private:
  [[nodiscard]] std::string shade(const std::vector<std::string>& initializers) const {
    static const Pattern assertion(R"(^.*st_failed.*\n)");
    const std::string text =
        shadeFunction(parsed_.program.functions[parsed_.entry], pass_.kind, initializers);
    const bool asserts = std::ranges::any_of(parsed_.program.tokens, [](const glsl::Token& token) {
      return token.place.piece > 0 && token.is("st_assert");
    });
    return asserts ? text : assertion.replace(text, "");
  }

  /// Returns the initializer functions that main() must call first.
  std::vector<std::string> rewrite(const PlainOptions& options) {
    glsl::Program& program = parsed_.program;
    glsl::Edits& edits = text_.edits();
    SafeParts safe = findSafeParts(program, parsed_.entry);
    if (options.zeroesAll) safe.variables = safe.functions = {};
    relaxConstants(program, edits);
    dropUncalledPrototypes(program, edits);
    updateLegacySyntax(program, edits);
    zeroVariables(program, edits, glsl::InitialValue::Zero, safe.variables);
    addMissingReturns(program, edits, glsl::InitialValue::Zero, safe.functions);
    clampIndices(program, edits, safe.indices);
    foldUndefinedConstants(program, edits);
    std::vector<std::string> initializers =
        zeroLongArrays(program, edits, glsl::InitialValue::Zero, safe.variables);
    std::ranges::move(deferGlobalInitializers(program, edits), std::back_inserter(initializers));
    if (options.lastRewrite) options.lastRewrite(program, edits);
    return initializers;
  }

  [[nodiscard]] std::string footerOf(const ShadeCode& shading) const {
    static const Pattern cubeName(R"(\bmi_(face|origin)\b)");
    const std::string output = uniqueName("outColor", text_.names().globals());
    const std::string statements = cubeName.replace(
        shading.statements, [](const Match& match) { return match[1] == "face" ? "iFace" : "iRayOrigin"; });
    const std::string result =
        pass_.kind == PassKind::Image ? fmt::format("vec4({}.rgb, 1)", shading.color) : shading.color;
    const std::string main =
        fmt::format("out vec4 {0};\n\nvoid main() {{\n{1}    {0} = {2};\n}}\n", output, statements, result);
    return undefinitions(text_.macros(), main) + main;
  }

  /// Replaces the prelude's declarations with one line for each Shadertoy uniform in use, with a comment.
  void declareUniforms() {
    const glsl::Program& program = parsed_.program;
    for (int index = 0; index < std::ssize(program.variables); ++index) {
      const glsl::Variable& variable = program.variables[index];
      if (variable.storage != glsl::Storage::Uniform || !text_.isNeeded(index)) continue;
      const std::string name = text_.names().of(variable);
      listUniform(name, variable.name, variable.type);
      if (!variable.isFromPrelude || variable.type.base == glsl::BaseType::Struct) continue;
      text_.undeclare(index);
      const std::string size = variable.type.isArray() ? fmt::format("[{}]", variable.type.arraySize) : "";
      const std::string comment = commentOn(variable.name);
      declarations_ += fmt::format("uniform {} {}{};{}\n", keywordOf(variable.type), name, size,
                                   comment.empty() ? "" : "  // " + comment);
    }
    if (pass_.kind != PassKind::Cubemap) return;
    declarations_ += kCubeUniforms;
    uniforms_.push_back({"iRayOrigin", {glsl::BaseType::Float, 3}, {.constant = {0, 0, 0}}});
  }

  /// `path` is the uniform's name in the table, where a struct's members have entries of their own.
  void listUniform(const std::string& name, const std::string& path, const glsl::Type& type) {
    if (type.base == glsl::BaseType::Struct && !type.isArray()) {
      for (const glsl::Field& field : parsed_.program.structs[type.structure].fields)
        listUniform(name + '.' + field.name, path + '.' + field.name, field.type);
    } else if (const auto binding = shader_.uniforms.find(path); binding != shader_.uniforms.end()) {
      rejectPerFrameUniform(pass_, path, binding->second);
      uniforms_.push_back({name, type, binding->second});
    } else if (path != "iTimeOffset" && path != "iSampleOffset") {
      const bool isSampler = parsed_.program.componentCount(type) == 0;
      uniforms_.push_back(
          {name, type,
           isSampler ? UniformBinding{UniformSemantic::ChannelSampler} : UniformBinding{.constant = {0}}});
    }
  }

  [[nodiscard]] std::string commentOn(const std::string& name) const {
    if (name == "iSampleOffset")
      return "The first sample of this block of 512 by 512; left and right go to x and y";
    if (name == "iTimeOffset") return "The time of that sample";
    const auto found = shader_.uniforms.find(name);
    if (found == shader_.uniforms.end()) return "0";
    const UniformBinding& binding = found->second;
    if (binding.semantic == UniformSemantic::Constant)
      return fmt::to_string(fmt::join(binding.constant, ", "));
    return binding.semantic == UniformSemantic::ChannelSampler
               ? describeChannel(pass_.channels[binding.channel])
               : std::string(explainUniform(shadertoyNameOf(binding)));
  }

  const Shader& shader_;
  const Pass& pass_;
  ParsedStage parsed_;
  StageText text_;
  std::string declarations_;
  std::string footer_;
  std::vector<PlainUniform> uniforms_;
};

}  // namespace

PlainPass plainPassOf(const Shader& shader, const Pass& pass, const std::string& heading,
                      const PlainOptions& options) {
  (void)translate(shader, pass);  // This throws any errors with the author's line numbers.
  const PlainWriter writer(shader, pass, options);
  std::optional<Diagnostic> firstError;
  for (const GlslVersion version : {GlslVersion::Es300, GlslVersion::Core330}) {
    if (options.version.value_or(version) != version) continue;
    for (const MacroHandling macros : kMacroHandlings) {
      const std::optional<std::string> text = writer.write(heading, version, macros);
      if (!text) continue;
      const std::vector<CompilerMessage> errors = checkFragmentShader(*text);
      if (errors.empty()) return {*text, writer.uniforms()};
      if (firstError) continue;
      firstError = {.id = "compile",
                    .message = fmt::format("The port would not compile: {}", trim(errors[0].text)),
                    .pass = nameOf(pass),
                    .location = locate({"the port", *text}, errors[0].bodyLine)};
    }
  }
  if (!firstError) failPort(pass, kCannotRewrite);
  throw ShaderError({*firstError});
}

}  // namespace mainimage::porting
