// The fixed ids and type names in Shadertoy's JSON.
#pragma once

#include <array>
#include <string_view>

#include <utility>
#include "compat/model/shader.h"

namespace mainimage {

struct ShadertoyId {
  std::string_view number;  // The API uses this form.
  std::string_view id;      // Exports from the website use this form.

  [[nodiscard]] constexpr bool matches(std::string_view text) const { return text == number || text == id; }
};

constexpr std::array<ShadertoyId, kBufferCount> kBufferIds = {
    {{"257", "4dXGR8"}, {"258", "XsXGR8"}, {"259", "4sXGR8"}, {"260", "XdfGR8"}}};
constexpr ShadertoyId kCubeBufferId = {"41", "4dX3Rr"};

using InputType = std::pair<std::string_view, ChannelKind>;

constexpr auto kInputTypes = std::to_array<InputType>({{"texture", ChannelKind::Texture},
                                                       {"cubemap", ChannelKind::CubemapFile},
                                                       {"volume", ChannelKind::Volume},
                                                       {"buffer", ChannelKind::Buffer},
                                                       {"keyboard", ChannelKind::Keyboard},
                                                       {"music", ChannelKind::Music},
                                                       {"musicstream", ChannelKind::MusicStream},
                                                       {"mic", ChannelKind::Microphone},
                                                       {"video", ChannelKind::Video},
                                                       {"webcam", ChannelKind::Webcam}});

constexpr int kEmbeddingVersion = 1;  // The version of the JSON that embedMedia() writes.

}  // namespace mainimage
