#include "compat/glsl/reference_compiler.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/glsl/emit/compiler_log.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/emit/stage_source.h"

namespace mainimage {
namespace {

// For the sake of old pages, WebGL 1 allows a global to be initialized from a uniform.
constexpr const char* kWebGl1Leniency =
    "#extension GL_EXT_shader_non_constant_global_initializers : enable\n";

/// Returns no messages if glslang accepts the source.
std::vector<CompilerMessage> runGlslang(const StageSource& source, EShLanguage stage,
                                        bool limitsLoops = false) {
  [[maybe_unused]] static const bool isInitialized = glslang::InitializeProcess();
  TBuiltInResource resources = *GetDefaultResources();
  resources.limits.nonInductiveForLoops = resources.limits.whileLoops = resources.limits.doWhileLoops =
      !limitsLoops;
  const char* text = source.text.c_str();
  glslang::TShader compiler(stage);
  compiler.setStrings(&text, 1);
  if (compiler.parse(&resources, 100, false, EShMsgCascadingErrors)) return {};
  return readCompilerLog(compiler.getInfoLog(), source.linesBeforeBody);
}

/// glslang cannot fold some built-ins, such as transpose, and then wrongly rejects a constant initializer.
bool rejectsInitializer(const std::vector<CompilerMessage>& messages) {
  static const Pattern rejection("const initializers must be constant|non-constant (global )?initializer");
  return !messages.empty() && rejection.isIn(messages.front().text);
}

bool hasOnlyConstantInitializers(const glsl::Program& program) {
  return std::ranges::all_of(program.variables, [&](const glsl::Variable& variable) {
    return variable.isFromPrelude || variable.initializer == glsl::kNone ||
           (!variable.isConst && variable.storage != glsl::Storage::Global) ||
           program.expressions[variable.initializer].isConstant;
  });
}

/// One stage of a hosted pass, with the origin of each line.
struct OriginalStage {
  TranslatedPass text;
  std::string version;  // It is "300 es", for example, or empty if the code states none.
};

OriginalStage gatherStage(const std::vector<const CodePiece*>& pieces, std::size_t first, std::size_t end) {
  // The #version directive moves to our header, so a blank line above it, as in a JavaScript string, is not
  // an error.
  static const Pattern directive(R"(\s*#\s*(?:version\s+(\d+(?:[ \t]+\w+)?)|line\b))");
  OriginalStage stage;
  for (std::size_t piece = first; piece < end; ++piece) {
    const std::string code = withoutComments(pieces[piece]->text);
    const std::vector<std::string_view> codeLines = splitLines(code);
    int number = 0;
    for (const std::string_view line : splitLines(pieces[piece]->text)) {
      const std::optional<Match> match = directive.matchAt(codeLines[number]);
      if (match && stage.version.empty()) stage.version = (*match)[1];
      stage.text.body += fmt::format("{}\n", match ? "" : line);
      stage.text.lines.push_back({static_cast<int>(piece) + 1, ++number});
    }
  }
  return stage;
}

/// Declares the names that the code uses from the prelude, as twigl does in its code-golf modes.
std::string declareProvidedNames(const glsl::Program& program) {
  std::set<std::string> declarations;
  for (const glsl::Expression& use : program.expressions) {
    if (use.keyToken == glsl::kNone || program.tokens[use.keyToken].place.piece == 0) continue;
    if (use.kind == glsl::ExpressionKind::Variable) {
      const glsl::Variable& variable = program.variables[use.symbol];
      if (!variable.isFromPrelude || variable.name.starts_with("gl_")) continue;
      const std::string declared = fmt::format("{} {}", program.describe(variable.type), variable.name);
      const char* qualifier = variable.storage == glsl::Storage::Uniform ? "uniform " : "";
      declarations.insert(variable.isConst ? fmt::format("const {} = 1.;\n", declared)
                                           : fmt::format("{}{};\n", qualifier, declared));
    } else if (use.kind == glsl::ExpressionKind::Call) {
      const glsl::Function& function = program.functions[use.symbol];
      if (function.parameters.empty() || !program.variables[function.parameters[0]].isFromPrelude) continue;
      std::vector<std::string> types;
      for (const int parameter : function.parameters)
        types.push_back(program.describe(program.variables[parameter].type));
      declarations.insert(fmt::format("{} {}({});\n", program.describe(function.returnType), function.name,
                                      fmt::join(types, ", ")));
    }
  }
  return fmt::format("{}", fmt::join(declarations, ""));
}

/// Writes macros that rename the words which glslang reserves in that version but browsers do not.
std::string renameReservedWords(const glsl::Program& program, const std::string& version) {
  static const Pattern in100("(?:active|case|common|filter|partition)$");
  static const Pattern in300("(?:shared|dmat[234])$");
  std::set<std::string> macros;
  for (std::size_t i = 0; i < program.tokens.size() && (version == "100" || version == "300 es"); ++i) {
    const std::string& name = program.tokens[i].text;
    if (program.roles[i] != glsl::Role::None && (version == "100" ? in100 : in300).matchAt(name))
      macros.insert(fmt::format("#define {0} {0}_\n", name));
  }
  return fmt::format("{}", fmt::join(macros, ""));
}

/// Writes the header that the host puts before the code.
std::string headerOf(const Shader& shader, const Pass& pass, const glsl::Program& program,
                     const std::string& version) {
  static const Pattern macro(R"(^#define .*\n)");
  const bool declaresUniforms = shader.traits.declaresUniforms;
  std::string head = fmt::format("#version {}\n", version);
  if (version == "100") head += kWebGl1Leniency;
  if (version == "100" && declaresUniforms) head += "#extension GL_OES_standard_derivatives : enable\n";
  head += renameReservedWords(program, version);
  for (const Match& match : macro.findAll(pass.host->prelude)) head += match[0];
  return declaresUniforms ? head + "precision highp float;\n" + declareProvidedNames(program) : head;
}

/// Returns the most likely version first.
std::vector<std::string> versionsAssumedBy(HostTraits::Glsl host, const std::string& code) {
  static const Pattern usesInOut(R"(^\s*(?:layout\s*\(.*\)\s*)?(?:flat\s+)?(?:in|out)\s[^(),;]*;)");
  const bool isModern = usesInOut.isIn(withoutComments(code));
  if (host == HostTraits::Glsl::WebGl1Or2) return {isModern ? "300 es" : "100", isModern ? "100" : "300 es"};
  if (host != HostTraits::Glsl::EsOrDesktop) return {"100"};
  // Engines write the version line themselves, and glslViewer leaves it to a desktop driver.
  return {isModern ? "300 es" : "100", isModern ? "330" : "120"};
}

Diagnostics compileStage(const Shader& shader, const Pass& pass, const glsl::Program& program,
                         const OriginalStage& stage, EShLanguage kind) {
  // Browsers join continued lines in every version, and let a loop step with ++i as well as i++.
  static const Pattern tooStrict("^'line continuation'|inductive-loop termination|compilation terminated");
  std::vector<std::string> versions = stage.version.empty()
                                          ? versionsAssumedBy(shader.traits.glsl, stage.text.body)
                                          : std::vector{stage.version};
  // A desktop host that writes all the declarations may choose a recent version too.
  if (shader.traits.declaresUniforms && shader.traits.glsl == HostTraits::Glsl::EsOrDesktop)
    versions.emplace_back("330");
  Diagnostics errors;
  for (const std::string& version : versions) {
    const std::string head = headerOf(shader, pass, program, version);
    const bool isWebGl1 = version == "100" && shader.traits.glsl != HostTraits::Glsl::EsOrDesktop;
    std::vector<CompilerMessage> messages = runGlslang(
        {head + stage.text.body, static_cast<int>(std::ranges::count(head, '\n'))}, kind, isWebGl1);
    std::erase_if(messages, [](const CompilerMessage& message) { return tooStrict.isIn(message.text); });
    if (messages.empty() || (rejectsInitializer(messages) && hasOnlyConstantInitializers(program))) return {};
    if (errors.empty()) errors = toSourceErrors(messages, shader, pass, stage.text);
  }
  for (Diagnostic& error : errors) {
    error.id = "host-refuses";
    error.message =
        fmt::format("The shader's own host refuses this as GLSL {}: {}", versions.front(), error.message);
  }
  return errors;
}

}  // namespace

Diagnostics findUnportableCode(const Shader& shader, const Pass& pass, const TranslatedPass& translated) {
  if (translated.needs.storageImages) return {};  // GLSL ES 3.00 cannot express these.
  const std::vector<CompilerMessage> messages =
      runGlslang(stageSource(translated, {GlApi::Es, 300}, {}), EShLangFragment);
  if (rejectsInitializer(messages)) return {};
  Diagnostics warnings = toSourceErrors(messages, shader, pass, translated);
  for (Diagnostic& warning : warnings) {
    warning.severity = Severity::Warning;
    warning.id = "not-glsl-es";
    warning.message =
        "This driver accepts this line, but Shadertoy and OpenGL ES may refuse it: " + warning.message;
  }
  return warnings;
}

Diagnostics compileAsWritten(const Shader& shader, const Pass& pass) {
  // Unity's HLSL has been through glslang already, and code without a file was generated by an importer.
  const bool isUserCode =
      std::ranges::any_of(pass.code, [](const CodePiece& piece) { return !piece.file.empty(); });
  if (!pass.host || shader.traits.isCrossCompiled || !isUserCode) return {};
  // Our parser runs first and rejects macros that expand without bound. glslang has no such limit.
  const std::vector<ParsedStage> stages = parseStages(shader, pass);
  const std::vector<const CodePiece*> pieces = piecesOf(shader, pass);
  const std::size_t firstOfVertex = pieces.size() - pass.host->vertex.size();
  Diagnostics errors = compileStage(shader, pass, stages.front().program,
                                    gatherStage(pieces, 0, firstOfVertex), EShLangFragment);
  if (!errors.empty() || stages.size() == 1) return errors;
  return compileStage(shader, pass, stages.back().program, gatherStage(pieces, firstOfVertex, pieces.size()),
                      EShLangVertex);
}

std::vector<CompilerMessage> checkFragmentShader(const std::string& text) {
  return runGlslang({text}, EShLangFragment);
}

}  // namespace mainimage
