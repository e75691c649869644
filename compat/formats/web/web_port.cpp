#include "compat/formats/web/web_port.h"

#include <fmt/format.h>

#include "compat/base/pattern.h"
#include "compat/formats/port/port_helpers.h"

namespace mainimage::porting {

ManifestPort makeBrowserPort(const Shader& shader, const MediaLibrary& media) {
  for (const Pass& pass : shader.passes) {
    for (int i = 0; i < kChannelCount; ++i) {
      const Channel& channel = pass.channels[i];
      if (channel.kind == ChannelKind::MusicStream ||
          (channel.kind == ChannelKind::Microphone && channel.media.path == "system")) {
        refuse(pass,
               fmt::format(
                   "iChannel{0} is {1}, which a page cannot reach; --channel{0} binds a song instead", i,
                   channel.kind == ChannelKind::MusicStream ? "a SoundCloud stream" : "the system's sound"));
      }
    }
  }
  media.requireAll(shader);
  ManifestPort ported = makeManifestPort(shader, media, GlslVersion::Es300);
  for (const auto& [name, uniform] : ported.uniforms) {
    if (uniform.type.columns > 1 && uniform.type.columns != uniform.type.rows)
      refuse({}, fmt::format("the uniform {} is a matrix that is not square", name));
  }
  return ported;
}

std::string escapedForHtml(std::string_view text) {
  static const Pattern special(R"([&<>"'])");
  return special.replace(text, [](const Match& match) { return fmt::format("&#{};", int{match[0][0]}); });
}

}  // namespace mainimage::porting
