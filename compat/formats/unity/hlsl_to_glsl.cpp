#include "compat/formats/unity/hlsl.h"

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <set>
#include <spirv_glsl.hpp>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/unity/hlsl_rules.h"
#include "compat/glsl/emit/compiler_log.h"
#include "compat/glsl/parse/preprocessor.h"
#include "compat/os/isolation.h"

namespace mainimage::unity {
namespace {

using Spirv = std::vector<unsigned>;

constexpr std::size_t kMaxHlslTokens = 500'000;
constexpr ResourceLimits kCompilerAllowance = {std::chrono::seconds(4), std::size_t{1} << 30};
constexpr auto kRules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgReadHlsl | EShMsgHlslDX9Compatible);
constexpr char kErrorMark = '!';  // An error log starts with this, and GLSL with "#version".

struct Preprocessed {
  std::string text;
  std::vector<glsl::SourceLine> lines;
};

[[noreturn]] void failAt(const Code& program, glsl::SourceLine place, std::string id, std::string message) {
  const bool isAuthors = place.line > 0 && !program[place.piece].file.empty();
  throw ShaderError({{.id = std::move(id),
                      .message = std::move(message),
                      .location = isAuthors ? locate(program[place.piece], place.line) : Location()}});
}

/// Uses our own preprocessor, because it limits macro expansion.
Preprocessed preprocessHlsl(const Code& program) {
  std::vector<std::string_view> pieces(program.size());
  std::ranges::transform(program, pieces.begin(), &CodePiece::text);
  Preprocessed result;
  try {
    glsl::Tokens tokens = glsl::preprocess(pieces, {.allowsRedefinition = true});
    if (tokens.size() > kMaxHlslTokens)
      throw glsl::CodeError("too-large", fmt::format("The HLSL has more than {} tokens.", kMaxHlslTokens),
                            {});
    adaptToGlslang(tokens);
    for (const glsl::Token& token : tokens) {
      if (token.kind == glsl::TokenKind::Invalid)
        throw glsl::CodeError("stray-character",
                              fmt::format("'{}' is allowed only in a comment.", token.text), token.place);
      if (result.lines.empty() || result.lines.back() != token.place) {
        result.text += result.lines.empty() ? "" : "\n";
        result.lines.push_back(token.place);
      }
      result.text.append(token.text).push_back(' ');
    }
  } catch (const glsl::CodeError& error) {
    failAt(program, error.place, error.id, error.what());
  }
  return result;
}

bool parseHlsl(glslang::TShader& shader, const char* const* text, const std::string& function) {
  shader.setStrings(text, 1);
  shader.setEntryPoint(function.c_str());
  shader.setEnvInput(glslang::EShSourceHlsl, shader.getStage(), glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  shader.setEnvTargetHlslFunctionality1();  // Keeps the semantics.
  shader.setAutoMapLocations(true);
  return shader.parse(GetDefaultResources(), 100, false, kRules);
}

/// HLSL's fmod and % keep the sign of the dividend, but glslang gives them that of the divisor.
void truncateRemainders(Spirv& spirv) {
  constexpr std::size_t kHeaderWords = 5;
  for (std::size_t at = kHeaderWords; at < spirv.size();
       at += std::max(spirv[at] >> spv::WordCountShift, 1U)) {
    const unsigned operation = spirv[at] & spv::OpCodeMask;
    if (operation == spv::OpFMod) spirv[at] += spv::OpFRem - operation;
    if (operation == spv::OpSMod) spirv[at] += spv::OpSRem - operation;
  }
}

void nameBySemantic(spirv_cross::CompilerGLSL& compiler, const spirv_cross::Resource& resource,
                    const char* prefix) {
  std::string semantic = compiler.get_decoration_string(resource.id, spv::DecorationHlslSemanticGOOGLE);
  if (semantic.empty()) return;
  if (semantic.back() > '9') semantic += '0';
  compiler.set_name(resource.id, prefix + semantic);
}

std::string glslOf(Spirv spirv, StageKind stage) {
  spirv_cross::CompilerGLSL compiler(std::move(spirv));
  spirv_cross::CompilerGLSL::Options options;
  options.version = 300;
  options.es = true;
  compiler.set_common_options(options);
  compiler.build_dummy_sampler_for_combined_images();
  compiler.build_combined_image_samplers();
  for (const spirv_cross::CombinedImageSampler& combined : compiler.get_combined_image_samplers())
    compiler.set_name(combined.combined_id,
                      compiler.get_name(combined.image_id) + "_mi" + std::to_string(combined.combined_id));

  const bool isVertex = stage == StageKind::Vertex;
  const spirv_cross::ShaderResources resources = compiler.get_shader_resources();
  for (const auto& input : resources.stage_inputs)
    nameBySemantic(compiler, input, isVertex ? "attribute_" : "varying_");
  for (const auto& output : resources.stage_outputs)
    nameBySemantic(compiler, output, isVertex ? "varying_" : "target_");
  for (const auto& block : resources.uniform_buffers)
    compiler.set_name(block.id, fmt::format("mi_block{}", uint32_t{block.id}));

  // The generated instance names of uniform blocks are removed, and a texture that is read through several
  // samplers is declared once.
  static const Pattern madeUp(R"((^uniform [\w ]*?\b)?(\w+)_mi\d+\b(;?)|\bmi_block\d+\.?)");
  std::set<std::string_view> declared;
  const std::string text = compiler.compile();
  return madeUp.replace(text, [&](const Match& match) {
    const bool isRepeat = !match[1].empty() && !declared.insert(match[2]).second;
    return isRepeat ? "" : fmt::format("{}{}{}", match[1], match[2], match[3]);
  });
}

/// Returns GLSL, or else kErrorMark and an error log.
std::string compileHlsl(const std::string& source, const std::string& function, StageKind stage) {
  const char* text = source.c_str();
  glslang::TShader shader(stage == StageKind::Vertex ? EShLangVertex : EShLangFragment);
  if (!parseHlsl(shader, &text, function)) return kErrorMark + std::string(shader.getInfoLog());
  glslang::TProgram linked;
  linked.addShader(&shader);
  if (!linked.link(kRules) || !linked.mapIO()) return kErrorMark + std::string(linked.getInfoLog());
  // A texture that is passed to a function is legal SPIR-V only once the optimiser has inlined the call.
  static const Pattern passesTexture(
      R"(\b(Texture(2D|3D|Cube)|SamplerState)( < \w+ >)? \w+ (\)|, (\w+ )+\w+ ))");
  glslang::SpvOptions options;
  options.disableOptimizer = !passesTexture.isIn(source);
  Spirv spirv;
  glslang::GlslangToSpv(*linked.getIntermediate(shader.getStage()), spirv, &options);
  truncateRemainders(spirv);
  try {
    return glslOf(std::move(spirv), stage);
  } catch (const spirv_cross::CompilerError& error) {
    return fmt::format("{}This HLSL has no equivalent in GLSL ES 3.00: {}", kErrorMark, error.what());
  }
}

std::string adviceOnUnknownName(std::string_view error, std::string_view hlsl) {
  static const Pattern unknown(R"('(\w+)' : (?:no matching overloaded function|unknown variable))");
  const std::optional<Match> name = unknown.find(error);
  if (!name || Pattern(fmt::format(R"(\b(?:void|bool|u?int|float|half)[\dx]* {} )", (*name)[1])).isIn(hlsl))
    return "";
  return ". If this name comes from UnityCG.cginc or another of Unity's includes, mainimage's replacement "
         "lacks it.";
}

}  // namespace

Json hlslToGlslTask(const Json& input) {
  glslang::InitializeProcess();
  return compileHlsl(input[0], input[1], input[2]);
}

std::string glslOfHlsl(const Code& program, const std::string& function, StageKind stage) {
  const Preprocessed source = preprocessHlsl(program);
  if (countWord(source.text, function) == 0)
    failAt(program, {}, "no-entry-point",
           fmt::format("There is no function '{}', although a #pragma names it.", function));
  // These libraries limit neither their recursion nor their work, so they run in a worker process.
  const std::optional<Json> reply =
      runIsolated("hlsl-to-glsl", {source.text, function, stage}, kCompilerAllowance);
  if (!reply) {
    failAt(program, {}, "too-large",
           fmt::format("The HLSL compiler crashed on this code, or needed over {} seconds or {} MiB.",
                       kCompilerAllowance.cpuTime.count(), kCompilerAllowance.bytes >> 20));
  }
  std::string glsl = *reply;
  if (!glsl.starts_with(kErrorMark)) return glsl;
  const CompilerMessage first = readCompilerLog(std::string_view(glsl).substr(1), 0).front();
  const bool hasLine = first.bodyLine >= 1 && first.bodyLine <= std::ssize(source.lines);
  failAt(program, hasLine ? source.lines[first.bodyLine - 1] : glsl::SourceLine(), "compile",
         std::string(trim(first.text)) + adviceOnUnknownName(first.text, source.text));
}

}  // namespace mainimage::unity
