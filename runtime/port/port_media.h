// Prepares a shader's images for a port. This needs decoders and encoders, which compat/ does not have.
#pragma once

#include "compat/formats/common/format.h"

namespace mainimage {

/// Embeds generated stand-ins in place of Shadertoy's stock textures, cubemaps and volumes.
[[nodiscard]] Shader withStandInFiles(Shader shader);

/// Embeds each file that `media` finds, in that encoding and without metadata such as the place where it was
/// recorded. Stock files get readable names. The result draws the same. Throws InputError for a damaged file.
[[nodiscard]] Shader withImagesAs(ImageEncoding encoding, const Shader& shader, const MediaLibrary& media);

/// Returns only the stream of an audio or video file that a channel of that kind plays, without metadata. A
/// video is only encoded again if it must play in a browser and would not. Throws InputError.
[[nodiscard]] MediaFile portableStream(MediaFile file, ChannelKind kind, bool isForBrowser);

/// Returns a warning if a port would contain copies of Shadertoy's stock files.
[[nodiscard]] Diagnostics warnOfStockMedia(const Shader& shader, const MediaLibrary& media);

/// Returns a note for each media file that a port contains, and for each file of code if there are several.
[[nodiscard]] Diagnostics listContents(const Shader& shader, const MediaLibrary& media,
                                       bool copiesStockMedia);

}  // namespace mainimage
