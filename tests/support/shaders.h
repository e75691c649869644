// Short ways to write multi-pass shaders.
#pragma once

#include <string>
#include <vector>

#include "compat/model/shader.h"

namespace mainimage::test {

using Channels = std::array<Channel, kMaxChannels>;

/// `letter` is 'A' to 'D'.
[[nodiscard]] Channel bufferChannel(char letter, Sampler sampler = {Filter::Nearest});

/// The bodies are those of mainImageOf.
[[nodiscard]] Pass imagePass(const std::string& body, const Channels& channels = {});
[[nodiscard]] Pass bufferPass(char letter, const std::string& body, const Channels& channels = {});

/// Returns Shadertoy JSON for a Buffer A that reads itself through iChannel0, and an Image that reads it
/// there.
[[nodiscard]] std::string feedbackJson(const std::string& bufferBody, const std::string& imageBody);

}  // namespace mainimage::test
