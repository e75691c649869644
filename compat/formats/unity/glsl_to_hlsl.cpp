#include "compat/formats/unity/hlsl.h"

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <cmath>
#include <spirv_hlsl.hpp>

#include "compat/base/json.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/parse/type.h"
#include "compat/os/isolation.h"

namespace mainimage::unity {
namespace {

// glslang's time grows with the square of the number of constants.
constexpr ResourceLimits kAllowance = {std::chrono::seconds(10), std::size_t{2} << 30};

// From 4.30 on, glslang can give each uniform a location. It takes twice as long to set up the built-ins of
// later versions.
constexpr const char* kSpirvVersion = "#version 430";

// HLSL has no inverse hyperbolic functions.
constexpr const char* kInverseHyperbolics = R"(
#define MI_HYPERBOLICS(T) \
  T mi_asinh(T x) { return sign(x) * log(abs(x) + sqrt(x * x + 1.)); } \
  T mi_acosh(T x) { return log(x + sqrt(x * x - 1.)); } \
  T mi_atanh(T x) { return .5 * log((1. + x) / (1. - x)); }
MI_HYPERBOLICS(float) MI_HYPERBOLICS(vec2) MI_HYPERBOLICS(vec3) MI_HYPERBOLICS(vec4))";

/// Compiles to unoptimised SPIR-V for OpenGL, with names. Throws ShaderError.
std::vector<std::uint32_t> spirvOfFragment(const std::string& fragment) {
  [[maybe_unused]] static const bool isInitialized = glslang::InitializeProcess();
  glslang::TShader shader(EShLangFragment);
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangFragment, glslang::EShClientOpenGL, 100);
  shader.setEnvClient(glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  shader.setAutoMapLocations(true);
  shader.setAutoMapBindings(true);
  const char* text = fragment.c_str();
  shader.setStrings(&text, 1);
  glslang::TProgram program;
  program.addShader(&shader);
  if (!shader.parse(GetDefaultResources(), 300, false, EShMsgSpvRules) || !program.link(EShMsgSpvRules) ||
      !program.mapIO())
    throw ShaderError("compile",
                      fmt::format("glslang rejects it: {}{}", shader.getInfoLog(), program.getInfoLog()));
  std::vector<std::uint32_t> spirv;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), spirv);
  return spirv;
}

/// Whether HLSL, Unity's includes or Unlit.shader already uses the name.
bool isTakenInUnity(const std::string& name) {
  static const Pattern taken(
      R"(\A(abort|abs|a?(cos|sin|tan)h?|atan2|all|any|as(double|float|u?int)|ceil|clamp|clip|countbits|cross|)"
      R"(dd[xy](_coarse|_fine)?|degrees|determinant|distance|dot|dst|errorf|exp2?|f16tof32|f32tof16|faceforward|)"
      R"(firstbit(high|low)|floor|fma|fmod|frac|frexp|fwidth|is(finite|inf|nan)|ldexp|length|lerp|lit|log(2|10)?|)"
      R"(mad|max|min|mod|modf|mul|noise|normalize|pow|printf|radians|rcp|reflect|refract|reversebits|round|rsqrt|)"
      R"(saturate|sign|sincos|smoothstep|sqrt|step|transpose|trunc|tex([123]D|CUBE)\w*|)"
      R"((bool|u?int|dword|half|fixed|real|float|double|min1[026](float|u?int))([1-4](x[1-4])?)?|)"
      R"(auto|catch|cbuffer|char|compile|delete|explicit|export|friend|globallycoherent|groupshared|indices|line|)"
      R"(lineadj|linear|matrix|mutable|new|nointerpolation|operator|packoffset|payload|point|primitives|private|)"
      R"(protected|register|signed|snorm|stateblock\w*|string|tbuffer|throw|triangle|triangleadj|try|typename|)"
      R"(unorm|vector|vertices|virtual|NULL|(?i:asm|decl|pass|technique(1[01])?|texture|sampler\w*|)"
      R"((pixel|vertex|geometry|hull|domain|compute)(shader|fragment))|(RW)?(Structured)?Buffer|Texture\w+|)"
      R"(\w*(Blend|Rasterizer|DepthStencil)State|(Point|Line|Triangle)Stream|(In|Out)putPatch|)"
      R"((?i:unity)\w*|_[A-Z]\w*|spv[A-Z]\w*|SHADER_\w+|glstate_\w+|appdata\w*|v2f\w*|vert(_img)?|frag(_main)?|)"
      R"((END)?(CG|HLSL)(PROGRAM|INCLUDE)?|Luminance|(Linear|Gamma)To(Gamma|Linear)Space\w*|(En|De)code[A-Z]\w*|)"
      R"(Linear(01|Eye)Depth|ParallaxOffset|UnpackNormal\w*|Compute\w*ScreenPos|\w*Space(View|Light)Dir|)"
      R"(fragPosition|upwards|ddyUp)\z)");
  return taken.isIn(name);
}

std::map<std::string, std::string> renameWhatIsTaken(spirv_cross::Compiler& compiler) {
  std::map<std::string, std::string> renamed;
  const auto freed = [&](const std::string& mangled) {
    const std::string name = mangled.substr(0, mangled.find('('));
    return isTakenInUnity(name) ? renamed[name] = (name.starts_with('_') ? "own" : "own_") + name : name;
  };
  for (std::uint32_t id = 1; id < compiler.get_current_id_bound(); ++id) {
    if (!compiler.get_name(id).empty()) compiler.set_name(id, freed(compiler.get_name(id)));
    for (std::uint32_t member = 0; !compiler.get_member_name(id, member).empty(); ++member)
      compiler.set_member_name(id, member, freed(compiler.get_member_name(id, member)));
  }
  return renamed;
}

/// Takes out SPIRV-Cross's own entry point, and pairs textures with samplers by Unity's rule.
std::string forUnity(const std::string& hlsl) {
  static const Pattern unwanted(
      R"((?s:^struct SPIRV_Cross_\w+\n.*?^\};\n\n|^SPIRV_Cross_Output main\(.*)| : register\(\w+\))");
  static const Pattern word(R"(\b_(\w+)_sampler\b|\bgl_FragCoord\b|\bddy\(|^static bool gl_FrontFacing;)");
  return word.replace(unwanted.replace(hlsl, ""), [](const Match& match) {
    if (!match[1].empty()) return fmt::format("sampler{}", match[1]);
    return std::string(match[0] == "gl_FragCoord" ? "fragPosition"
                       : match[0] == "ddy("       ? "ddyUp("
                                                  : "static bool gl_FrontFacing = true;");
  });
}

/// SPIRV-Cross writes 0.3 as 0.300000011920928955078125f.
std::string withShortNumbers(const std::string& hlsl) {
  static const Pattern number(R"(\b(\d+\.\d{9,}(?:e[-+]\d+)?)f)");
  return number.replace(hlsl, [](const Match& match) {
    return glsl::spellLiteral({glsl::BaseType::Float, leadingNumber(match[1])}) + 'f';
  });
}

/// 1.7   ->   1.7000000476837158e+00
///
/// glslang folds constants as doubles, so without this rounding cos(1.7) would differ from a driver's result
/// by several ULPs.
void roundLiteralsToFloats(const glsl::Program& program, glsl::Edits& edits) {
  for (const glsl::Expression& literal : program.expressions) {
    if (literal.kind != glsl::ExpressionKind::Literal || literal.type.base != glsl::BaseType::Float) continue;
    const double value = literal.value->front();
    const std::string& written = program.keyText(literal);
    const bool isFoldedAway = edits.at(literal.keyToken).text != written;
    if (!isFoldedAway && std::isfinite(value) && value != leadingNumber(written))
      edits.replace({literal.keyToken, literal.keyToken}, fmt::format("{:.16e}", value));
  }
}

/// for (;; p.x++)   ->   for (;; true ? (p.x++, 0) : 0)
void branchInLoopSteps(const glsl::Program& program, glsl::Edits& edits) {
  for (const glsl::Statement& loop : program.statements) {
    const int step = loop.kind == glsl::StatementKind::Loop ? partsOf(program, loop).step : glsl::kNone;
    if (step == glsl::kNone) continue;
    edits.insertBefore(program.expressions[step].tokens.first, "true ? (");
    edits.insertAfter(program.expressions[step].tokens.last, ", 0) : 0");
  }
}

/// Returns the fields of an HlslCode, or else a "failure".
Json crossCompiled(const std::string& plain) try {
  static const Pattern hyperbolic(R"(\ba(sin|cos|tan)h\b)");
  const std::string body = hyperbolic.replace(
      plain.substr(plain.find('\n')), [](const Match& match) { return fmt::format("mi_{}", match[0]); });
  spirv_cross::CompilerHLSL compiler(
      spirvOfFragment(fmt::format("{}{}{}", kSpirvVersion, kInverseHyperbolics, body)));
  spirv_cross::CompilerHLSL::Options options;
  options.shader_model = 50;
  compiler.set_hlsl_options(options);
  compiler.set_enabled_interface_variables(compiler.get_active_interface_variables());
  Json code = {{"renamed", renameWhatIsTaken(compiler)}};
  code["text"] = withShortNumbers(forUnity(compiler.compile()));
  code["output"] = compiler.get_name(compiler.get_shader_resources().stage_outputs.front().id);
  return code;
} catch (const spirv_cross::CompilerError& error) {
  return {{"failure", fmt::format("SPIRV-Cross cannot write it as HLSL: {}", error.what())}};
} catch (const ShaderError& error) {
  return {{"failure", error.diagnostics().front().message}, {"isFinal", true}};
}

}  // namespace

Json glslToHlslTask(const Json& glsl) {
  return crossCompiled(glsl);
}

HlslCode hlslOfPass(const Shader& shader, const Pass& pass) {
  // SPIRV-Cross fails on some loops whose step sets a component, unless the step has a branch.
  for (bool branchesSteps = false;; branchesSteps = true) {
    const auto rewrite = [&](const glsl::Program& program, glsl::Edits& edits) {
      roundLiteralsToFloats(program, edits);
      if (branchesSteps) branchInLoopSteps(program, edits);
    };
    // Direct3D's compiler refuses a variable that it cannot prove to be set.
    const porting::PlainOptions options{
        .version = GlslVersion::Core330, .zeroesAll = true, .lastRewrite = rewrite};
    const porting::PlainPass plain = porting::plainPassOf(shader, pass, "", options);
    const std::optional<Json> answer = runIsolated("glsl-to-hlsl", plain.text, kAllowance);
    if (!answer) {
      failPort(pass, "The HLSL writer crashed on this code, or needed over {} seconds or {} MiB.",
               kAllowance.cpuTime.count(), kAllowance.bytes >> 20);
    }
    const Json& code = *answer;
    if (!code.contains("failure")) return {code["text"], code["output"], code["renamed"], plain.uniforms};
    if (branchesSteps || code.contains("isFinal")) failPort(pass, "{}", code["failure"].get<std::string>());
  }
}

}  // namespace mainimage::unity
