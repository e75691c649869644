// Live channels are those that change over time: music, the microphone, video and the webcam.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "compat/media/media_library.h"
#include "runtime/media/ffmpeg/ffmpeg_input.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// The source of a live channel. Channels with equal sources show the same content.
struct LiveSource {
  ChannelKind kind = ChannelKind::Unbound;
  /// For the microphone and the webcam, this holds the user's choice, if any. See LiveOverrides.
  MediaName media;

  auto operator<=>(const LiveSource&) const = default;
};

using LiveInputs = std::map<LiveSource, LiveFrame>;

[[nodiscard]] bool isAudio(ChannelKind kind);
[[nodiscard]] bool isLive(ChannelKind kind);
[[nodiscard]] LiveSource sourceOf(const Channel& channel);

/// Returns null if the channel is not live or has no frame.
[[nodiscard]] const LiveFrame* findLive(const LiveInputs& inputs, const Channel& channel);

/// Returns whether the source is a file, as opposed to a device or a SoundCloud track.
[[nodiscard]] bool isFileSource(const LiveSource& source);
/// Returns nothing if the source is not a file, or if the file is missing.
[[nodiscard]] std::optional<FfmpegInput> findLiveFile(const MediaLibrary& library, const Shader& shader,
                                                      const LiveSource& source);

/// A microphone channel with this media path records what the computer is playing.
constexpr const char* kSystemAudio = "system";
/// A webcam channel with a media path such as "camera:1" reads the camera of that number.
constexpr std::string_view kCameraPrefix = "camera:";

/// The user's choices for a shader's live channels. Naming a device, here or in any MediaName that is
/// `chosenByUser`, also grants permission to open it.
struct LiveOverrides {
  std::string audio;   // This is a file, "mic" or "system", and feeds every audio channel.
  std::string webcam;  // This is a file, or a device such as camera:2.

  /// Call this before compiling. If the shader has no audio or webcam channel, the override is bound to its
  /// unbound channels, except in a Shadertoy shader, where those are black on purpose.
  void applyTo(Shader& shader) const;

  /// Returns `audio` if it names a file.
  [[nodiscard]] std::optional<LiveSource> audioFile() const;

  /// Returns the music that plays with the shader. As on Shadertoy, it plays even if no pass samples it.
  [[nodiscard]] std::set<LiveSource> musicOf(const Shader& shader) const;
};

}  // namespace mainimage
