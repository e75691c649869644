#include "compat/model/shader.h"

#include "compat/base/pattern.h"
#include "compat/base/text.h"

namespace mainimage {

SamplerType samplerTypeOf(ChannelKind kind) {
  if (kind == ChannelKind::CubemapFile || kind == ChannelKind::CubeBuffer) return SamplerType::Cube;
  return kind == ChannelKind::Volume ? SamplerType::Volume : SamplerType::Flat;
}

std::string nameOf(const Pass& pass) {
  switch (pass.kind) {
    case PassKind::Buffer: return std::string("Buffer ") + static_cast<char>('A' + pass.buffer);
    case PassKind::Cubemap: return "Cube A";
    case PassKind::Sound: return "Sound";
    default: return "Image";
  }
}

std::string titleForFileNames(std::string_view title) {
  static const Pattern ending(R"(\.(glsl|frag|fsh?|shader|json|js|html?|md|txt)\z)");
  return ending.replace(lowercase(std::string(title)), [](const Match&) { return ""; });
}

Location locate(const CodePiece& piece, int line) {
  const auto lines = splitLines(piece.text);
  const bool exists = line >= 1 && line <= std::ssize(lines);
  return {piece.file, piece.firstLine + line - 1, exists ? std::string(lines[line - 1]) : ""};
}

}  // namespace mainimage
