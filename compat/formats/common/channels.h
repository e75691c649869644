#pragma once

#include <string>

#include "compat/formats/common/collection.h"

namespace mainimage {

/// The code of an Image tab alone.
[[nodiscard]] Shader importSnippet(std::string text, const Origin& origin);

/// Texture, Music, Video or Volume, for the usual endings of their files.
[[nodiscard]] std::optional<ChannelKind> channelKindOfExtension(const std::string& path);

/// The channel for what a user names with --channelN: "keyboard", "mic", "system", "webcam", a song, a film,
/// a picture, the first face of a cubemap or a .bin volume, sampled as the site's editor would at first.
/// Throws InputError.
[[nodiscard]] Channel channelFromOption(const std::string& name);

/// Binds channelFromOption(name) to the Image pass. In another dialect every pass that runs the author's
/// code gets it, and a picture is sampled as that dialect's host would. Throws InputError.
void bindChannelOption(Shader& shader, int index, const std::string& name);

/// The pass that makes the picture, which every shader has.
[[nodiscard]] Pass& imagePassOf(Shader& shader);
[[nodiscard]] const Pass& imagePassOf(const Shader& shader);

/// The part of a channel's sampler that Shadertoy honours for that kind of input.
[[nodiscard]] Sampler usableSampler(const Channel& channel);

}  // namespace mainimage
