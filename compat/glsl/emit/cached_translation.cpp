#include <fmt/format.h>

#include "compat/base/json.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/emit/translate.h"
#include "generated/translator_digest.h"

namespace mainimage {

namespace glsl {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, piece, line)
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeclaredUniform, name, type, components, isUsed, initial, place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StageNeeds, discards, discardsBelowEntry, derivatives, implicitMipLevel,
                                   storageImages)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PrecomputeCode, sharedBytes, statements)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TranslatedPass, body, lines, vertexBody, needs, uniforms, usedSamplers,
                                   tables, precomputation, loopCheckHeader, checkedLoops, maxIterations,
                                   operations)

TranslatedPass translate(const Shader& shader, const Pass& pass, const DiskCache& cache, LoopCheck loopCheck,
                         Optimizations optimizations) {
  if (!shader.faults.empty()) throw ShaderError(shader.faults);
  std::string key =
      fmt::format("translation {} {} {} {} {} {} {}\n{}", kTranslatorDigest, static_cast<int>(loopCheck),
                  optimizations.isForLlvmpipe, optimizations.movesTables, optimizations.removesWork,
                  shader.dialect, nameOf(pass), preludeOf(pass));
  if (optimizations.removesWork && readsMipmaps(pass)) key += "mipmaps\n";
  if (pass.host)
    key += fmt::format("host {} {} {} {} {}\n", shader.script != nullptr, pass.host->output,
                       pass.host->isEightBit, pass.host->isOpaque, pass.code.size());
  for (const CodePiece* piece : piecesOf(shader, pass))
    key += fmt::format("{}:{}", piece->text.size(), piece->text);
  if (const std::optional<std::string> cached = cache.find(key))
    return Json::from_cbor(*cached).get<TranslatedPass>();

  TranslatedPass translated =
      translate(shader, pass, {.loopCheck = loopCheck, .optimizations = optimizations});
  std::string bytes;
  Json::to_cbor(translated, bytes);
  cache.store(key, bytes);
  return translated;
}

}  // namespace mainimage
