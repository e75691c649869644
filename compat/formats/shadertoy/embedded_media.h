// Media inside a shader's JSON: "mainimage": {"version": 1, "media": {PATH: BASE64}} beside "renderpass".
#pragma once

#include "compat/base/json.h"
#include "compat/media/media_library.h"

namespace mainimage {

/// `json` is the object that holds "renderpass". Throws InputError.
[[nodiscard]] EmbeddedMedia readEmbeddedMedia(const Json& json);

/// Puts every file of `shader` that `library` finds into `json`, under the path that the channel uses.
void embedMedia(Json& json, const Shader& shader, const MediaLibrary& library);

}  // namespace mainimage
