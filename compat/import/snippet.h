#pragma once

#include <string>

#include "compat/import/collection.h"

namespace mainimage {

/// The code of an Image tab alone.
[[nodiscard]] Shader importSnippet(std::string text, const Origin& origin);

/// The channel for what a user names with --channelN: "keyboard", a picture, the first face of a
/// cubemap or a .bin volume, sampled as the site's editor would at first. Throws InputError.
[[nodiscard]] Channel channelChosenByUser(const std::string& name);

/// The pass that makes the picture, which every shader has.
[[nodiscard]] Pass& imagePassOf(Shader& shader);

}  // namespace mainimage
