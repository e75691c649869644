#include "compat/translate/reference_compiler.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#include "compat/translate/compiler_log.h"
#include "compat/translate/stage_source.h"

namespace mainimage {

Diagnostics findUnportableCode(const Shader& shader, const Pass& pass, const TranslatedPass& translated) {
  [[maybe_unused]] static const bool isInitialized = glslang::InitializeProcess();
  const StageSource source = stageSource(translated, {GlFlavour::Es, 300}, {});
  const char* text = source.text.c_str();
  glslang::TShader compiler(EShLangFragment);
  compiler.setStrings(&text, 1);
  if (compiler.parse(GetDefaultResources(), 300, false, EShMsgDefault)) return {};

  // glslang cannot fold some built-ins, such as transpose, and then wrongly takes a constant for none.
  if (std::string_view(compiler.getInfoLog()).find("const initializers must be constant") !=
      std::string_view::npos)
    return {};
  Diagnostics warnings =
      blameAuthor(readCompilerLog(compiler.getInfoLog(), source.linesBeforeBody), shader, pass, translated);
  for (Diagnostic& warning : warnings) {
    warning.severity = Severity::Warning;
    warning.id = "not-glsl-es";
    warning.message = "this driver accepts what the site and OpenGL ES may refuse: " + warning.message;
  }
  return warnings;
}

}  // namespace mainimage
