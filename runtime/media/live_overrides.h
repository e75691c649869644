#pragma once

#include <optional>
#include <set>
#include <string>

#include "runtime/media/live_input.h"

namespace mainimage {

/// The media path of a microphone channel that hears whatever the computer plays.
constexpr const char* kSystemAudio = "system";

/// What the user wants a shader's live channels to show. A device that is named here, or by any
/// MediaName that is `chosenByUser`, is thereby allowed.
struct LiveOverrides {
  std::string audio;   // A file, "mic" or "system", for every audio channel.
  std::string webcam;  // A file, or a device such as /dev/video2.

  /// Call before compiling. Code that has no channel of the kind gets the choice on its unbound ones,
  /// unless it is from the site, where those are black on purpose.
  void applyTo(Shader& shader) const;

  /// `audio`, if that is a file.
  [[nodiscard]] std::optional<LiveSource> song() const;

  /// The music that plays along with the shader. As on the site, no pass needs to read it.
  [[nodiscard]] std::set<LiveSource> musicOf(const Shader& shader) const;
};

/// Whether it is a file that plays, and not a device or a track on SoundCloud.
[[nodiscard]] bool isFileSource(const LiveSource& source);

}  // namespace mainimage
