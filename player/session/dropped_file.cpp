#include "player/session/dropped_file.h"

#include <algorithm>
#include <fstream>
#include <tuple>

namespace mainimage {

bool isMediaFile(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(4096, ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  // Zips and UTF-16 text are the sources that hold zero bytes.
  const bool isSource =
      start.starts_with("PK") || start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
  return !isSource && start.find('\0') != std::string::npos;
}

ChannelSlot slotForDrop(const CompiledShader& shader, const std::map<ChannelSlot, std::string>& dropped) {
  enum Fitness { Lacking, File, DroppedOn };
  std::vector<std::tuple<Fitness, bool, ChannelSlot>> candidates;
  for (const Step& step : shader.plan.steps) {
    const CompiledPass& pass = shader.passes[step.pass];
    for (int i = 0; i < kChannelCount; ++i) {
      const Channel& channel = shader.shader.passes[step.pass].channels[i];
      const bool isWiring = targetOf(channel) || channel.kind == ChannelKind::Keyboard;
      if (!pass.use.sampledChannels[i] || isWiring || samplerTypeOf(channel.kind) != SamplerType::Flat)
        continue;
      const ChannelSlot slot{step.target, i};
      const bool lacks =
          channel.kind == ChannelKind::Unbound || (channel.kind == ChannelKind::Texture && !pass.files[i]);
      candidates.emplace_back(dropped.contains(slot) ? DroppedOn
                              : lacks                ? Lacking
                                                     : File,
                              step.target != kImageTarget, slot);
    }
  }
  if (!candidates.empty()) return std::get<ChannelSlot>(std::ranges::min(candidates));
  throw InputError("no-channel",
                   "the shader reads no channel that a file could feed; to rewire one, choose it in the "
                   "inspector and drop the file again");
}

}  // namespace mainimage
