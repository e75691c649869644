#pragma once

#include <string>

#include "compat/model/shader.h"

namespace mainimage {

/// Returns Texture, Music, Video or Volume for the usual extensions of such files.
[[nodiscard]] std::optional<ChannelKind> channelKindOfExtension(const std::string& path);

/// Makes the channel for the value of --channelN: "keyboard", "mic", "system", "webcam" or a media file. It
/// gets the sampler that Shadertoy's editor starts with. Throws InputError.
[[nodiscard]] Channel channelFromOption(const std::string& name);

/// Binds channelFromOption(name) to the Image pass. In other dialects, every pass that runs the author's code
/// gets it, and an image is sampled as that dialect's host would sample it. Throws InputError.
void bindChannelOption(Shader& shader, int index, const std::string& name);

/// The part of a channel's sampler that Shadertoy honours for that kind of input.
[[nodiscard]] Sampler usableSampler(const Channel& channel);

}  // namespace mainimage
