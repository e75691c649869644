// {"type": "texture", "file": "media/wood.jpg", "filter": "mipmap", "wrap": "repeat", "flip": true}
#pragma once

#include <map>
#include <string>

#include "compat/base/json.h"
#include "compat/model/shader.h"

namespace mainimage::manifest {

/// A channel that reads the pass, by the pass's name.
using PassChannels = std::map<std::string, Channel>;

[[nodiscard]] nlohmann::ordered_json channelToJson(const Channel& channel);

/// Throws InputError, which starts with `where`.
[[nodiscard]] Channel channelFromJson(const Json& json, const std::string& where,
                                      const PassChannels& passes = {});

/// "Buffer A" to "Buffer D" and "Cube A".
[[nodiscard]] PassChannels shadertoyPassChannels();

}  // namespace mainimage::manifest
