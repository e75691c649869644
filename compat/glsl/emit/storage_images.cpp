#include "compat/glsl/emit/storage_images.h"

#include <fmt/format.h>

namespace mainimage {

bool connectStorageImages(const ParsedStage& stage, glsl::Edits& edits) {
  const glsl::Program& program = stage.program;
  const int stub = program.findDefinition("hostImageAccess", {"int", "bool", "int", "uint", "uint"});
  if (stub == glsl::kNone || !program.variables[program.functions[stub].parameters[0]].isFromPrelude ||
      !program.reachableFrom({stage.entry}).contains(stub))
    return false;
  const int zero = program.statements[program.functions[stub].body].tokens.last - 2;
  edits.replace({zero, zero},
                "_pisPrevious ? mi_accessPrevious(_poperation, _ptexel, _pvalue, _pcompared)"
                " : mi_accessCurrent(_poperation, _ptexel, _pvalue, _pcompared)");
  return true;
}

std::string storageImagesHeader() {
  constexpr const char* kStart =
      R"(layout(std430, binding = {1}) coherent buffer mi_{0}Images {{ uint mi_texels{0}[]; }};
uint mi_access{0}(int operation, int texel, uint value, uint compared) {{
  if (operation == 1) mi_texels{0}[texel] = value;
  if (operation == 2) return atomicCompSwap(mi_texels{0}[texel], compared, value);
)";
  std::string text;
  int binding = kFirstImageBinding;
  for (const char* buffer : {"Current", "Previous"}) {
    text += fmt::format(kStart, buffer, binding++);
    int operation = kFirstAtomicOperation;
    for (const char* name : kAtomicOperations)
      text += fmt::format("  if (operation == {}) return atomic{}(mi_texels{}[texel], value);\n", operation++,
                          name, buffer);
    text += fmt::format("  return mi_texels{}[texel];\n}}\n", buffer);
  }
  return text;
}

}  // namespace mainimage
