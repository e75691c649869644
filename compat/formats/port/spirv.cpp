#include "compat/formats/port/spirv.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "compat/base/text.h"
#include "compat/glsl/emit/compiler_log.h"
#include "compat/model/shader.h"

namespace mainimage::porting {
namespace {

std::optional<Diagnostic> parseFragment(glslang::TShader& shader, const std::string& fragment,
                                        EShMessages rules) {
  [[maybe_unused]] static const bool isInitialized = glslang::InitializeProcess();
  const char* text = fragment.c_str();
  const auto length = static_cast<int>(fragment.size());
  shader.setStringsWithLengths(&text, &length, 1);
  if (shader.parse(GetDefaultResources(), 300, false, rules)) return std::nullopt;
  const CompilerMessage first = readCompilerLog(shader.getInfoLog(), 0).front();
  return Diagnostic{.id = "compile",
                    .message = "The port would not compile: " + std::string(trim(first.text)),
                    .location = locate({"the port", fragment}, first.bodyLine)};
}

}  // namespace

std::optional<Diagnostic> firstErrorIn(const std::string& fragment) {
  glslang::TShader shader(EShLangFragment);
  return parseFragment(shader, fragment, EShMsgDefault);
}

std::vector<std::uint32_t> spirvOfFragment(const std::string& fragment) {
  glslang::TShader shader(EShLangFragment);
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangFragment, glslang::EShClientOpenGL, 100);
  shader.setEnvClient(glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  shader.setAutoMapLocations(true);
  shader.setAutoMapBindings(true);
  if (const std::optional<Diagnostic> error = parseFragment(shader, fragment, EShMsgSpvRules))
    throw ShaderError({*error});
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(EShMsgSpvRules) || !program.mapIO())
    throw ShaderError("compile", std::string(trim(program.getInfoLog())));
  std::vector<std::uint32_t> spirv;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), spirv);
  return spirv;
}

}  // namespace mainimage::porting
