#pragma once

#include <filesystem>

#include "player/session/selection.h"

namespace mainimage {

/// Whether a file is for a channel, like a picture or a song, and not a source of shaders.
[[nodiscard]] bool isMediaFile(const std::filesystem::path& path);

/// Where a dropped file does the most good: in the first channel that the code reads and that lacks its
/// input, or else in place of a file. Channels that were `dropped` on already come last. Throws InputError.
[[nodiscard]] ChannelSlot slotForDrop(const CompiledShader& shader,
                                      const std::map<ChannelSlot, std::string>& dropped);

}  // namespace mainimage
