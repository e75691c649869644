#include "compat/model/shader.h"

#include <algorithm>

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

std::string titleOf(const Pass& pass) {
  return pass.target.name.empty() ? nameOf(pass) : nameOf(pass) + " (" + printable(pass.target.name) + ')';
}

int channelCountOf(const Pass& pass) {
  int count = kMaxChannels;
  while (count > kChannelCount && pass.channels[count - 1].kind == ChannelKind::Unbound) --count;
  return count;
}

std::string titleForFileNames(std::string_view title) {
  static const Pattern extension(R"(\.(glsl|frag|fsh?|shader|json|js|html?|md|txt)\z)");
  return extension.replace(lowercase(std::string(title)), [](const Match&) { return ""; });
}

Location locate(const CodePiece& piece, int line) {
  Location location{piece.file, piece.firstLine + line - 1};
  std::string_view rest = piece.text;
  for (; line >= 1; --line) {
    const auto end = std::ranges::find_if(rest, [](char c) { return c == '\r' || c == '\n'; });
    if (line == 1) location.text.assign(rest.begin(), end);
    if (end == rest.end()) break;
    rest = {end, rest.end()};
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
  }
  return location;
}

std::string textOf(const Code& code) {
  std::string text;
  for (const CodePiece& piece : code) text.append(piece.text).push_back('\n');
  return text;
}

Location locateOffset(const Code& code, std::size_t offset) {
  for (const CodePiece& piece : code) {
    if (offset <= piece.text.size())
      return locate(piece,
                    1 + static_cast<int>(std::count(piece.text.data(), piece.text.data() + offset, '\n')));
    offset -= piece.text.size() + 1;
  }
  return {};
}

Pass& imagePassOf(Shader& shader) {
  return *std::ranges::find(shader.passes, PassKind::Image, &Pass::kind);
}

const Pass& imagePassOf(const Shader& shader) {
  return *std::ranges::find(shader.passes, PassKind::Image, &Pass::kind);
}

}  // namespace mainimage
