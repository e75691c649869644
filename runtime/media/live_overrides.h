#pragma once

#include <optional>
#include <set>
#include <string>

#include "runtime/media/live_input.h"

namespace mainimage {

/// A microphone channel with this media path records what the computer is playing.
constexpr const char* kSystemAudio = "system";

/// The user's choices for a shader's live channels. Naming a device, here or in any MediaName that is
/// `chosenByUser`, also grants permission to open it.
struct LiveOverrides {
  std::string audio;   // This is a file, "mic" or "system", and feeds every audio channel.
  std::string webcam;  // This is a file, or a device such as /dev/video2.

  /// Call this before compiling. A shader without a channel of that kind gets the choice on its unbound
  /// channels, unless it comes from Shadertoy, where they are black on purpose.
  void applyTo(Shader& shader) const;

  /// Returns `audio` if it names a file.
  [[nodiscard]] std::optional<LiveSource> audioFile() const;

  /// Returns the music that plays with the shader. As on Shadertoy, it plays even if no pass samples it.
  [[nodiscard]] std::set<LiveSource> musicOf(const Shader& shader) const;
};

}  // namespace mainimage
