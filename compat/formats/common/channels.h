#pragma once

#include <string>

#include "compat/media/stock_media.h"
#include "compat/model/shader.h"

namespace mainimage {

/// This Image pass only displays a buffer. It is used when the author's Image code needs feedback, and so
/// runs in that buffer instead.
constexpr const char* kShowBuffer =
    "void mainImage(out vec4 fragColor, in vec2 fragCoord) {\n"
    "    fragColor = texelFetch(iChannel0, ivec2(fragCoord), 0);\n}\n";

/// Makes the channel for the value of --channelN: "keyboard", "mic", "system", "webcam", a media file or the
/// name of a stock file such as "Wood". It gets the sampler that Shadertoy's editor starts with. Throws
/// InputError.
[[nodiscard]] Channel channelFromOption(const std::string& name);

[[nodiscard]] Channel stockChannel(const StockAsset& asset);

/// Binds channelFromOption(name) to the author's Image pass, or else to the other passes that sample that
/// channel. In other dialects, every pass gets it, and an image is sampled as that dialect's host would
/// sample it. Throws InputError, also if the dialect needs the channel for a buffer.
void bindChannelOption(Shader& shader, int index, const std::string& name);

/// The part of a channel's sampler that Shadertoy honours for that kind of input.
[[nodiscard]] Sampler usableSampler(const Channel& channel);

}  // namespace mainimage
