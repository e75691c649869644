// Recognises media files by their content, because a file's extension may be wrong.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "compat/model/shader.h"

namespace mainimage {

/// A format has its own value only if some code treats it specially. The values are grouped by kind.
enum class MediaFormat {
  Unknown,
  Png,
  Jpeg,
  Gif,
  WebP,
  Heif,  // This includes AVIF and HEIC.
  Tiff,
  Exr,
  Radiance,
  OtherImage,
  Volume,
  BrowserAudio,  // Every browser plays these, and they hold nothing but audio and its tags.
  OtherAudio,
  Mp4,  // This includes MOV and 3GP.
  MpegTs,
  OtherVideo,
};

/// Only looks at the first few kilobytes.
[[nodiscard]] MediaFormat detectMediaFormat(std::string_view bytes);
/// Returns Unknown for a path that is not a readable regular file.
[[nodiscard]] MediaFormat detectMediaFormatOfFile(const std::filesystem::path& path);

/// Returns whether a channel of that kind can show the format. Music can be the audio of a video, and a
/// video can be an animated GIF or PNG.
[[nodiscard]] bool canFeed(MediaFormat format, ChannelKind kind);

/// Returns Texture, Music, Video or Volume for the usual extensions of such files.
[[nodiscard]] std::optional<ChannelKind> channelKindOfExtension(const std::filesystem::path& path);
/// Decides by the content if that is media. The extension only tells audio from video in a container that can
/// hold both, and decides for a file that is missing or damaged.
[[nodiscard]] std::optional<ChannelKind> channelKindOfFile(const std::filesystem::path& path);

}  // namespace mainimage
