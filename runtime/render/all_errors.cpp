#include "runtime/render/all_errors.h"

#include <algorithm>

#include "compat/glsl/emit/compiler_log.h"
#include "compat/glsl/emit/translate.h"
#include "runtime/gl/fullscreen_program.h"

namespace mainimage {

Diagnostics findAllErrors(const gl::Device& device, const Shader& shader, const Pass& pass,
                          const ShaderError& first) {
  const std::string& id = first.diagnostics().front().id;
  if (!shader.faults.empty() || id == "too-large" || id == "too-deep") return first.diagnostics();
  RecoveredPass recovered = translateWithRecovery(shader, pass);
  Diagnostics& errors = recovered.errors;
  if (errors.empty()) return first.diagnostics();
  if (!recovered.rest) return errors;
  const std::vector<CompilerMessage> messages =
      gl::FullscreenProgram(device, {}, *recovered.rest, {}).finish();
  for (const Diagnostic& error : toSourceErrors(messages, shader, pass, *recovered.rest)) {
    if (error.location.line > 0 && std::ranges::count(errors, error.location, &Diagnostic::location) == 0)
      errors.push_back(error);
  }
  const std::vector<const CodePiece*> pieces = piecesOf(shader, pass);
  std::ranges::stable_sort(errors, {}, [&](const Diagnostic& error) {
    return std::pair(std::ranges::find(pieces, error.location.file, &CodePiece::file), error.location.line);
  });
  return errors;
}

}  // namespace mainimage
