// Prepares a shader's images for a port. This needs decoders and encoders, which compat/ does not have.
#pragma once

#include "compat/formats/common/format.h"

namespace mainimage {

/// Embeds generated stand-ins in place of Shadertoy's stock textures, cubemaps and volumes.
[[nodiscard]] Shader withStandInFiles(Shader shader);

/// Embeds each file that `media` finds, converted to `encoding` and without metadata such as GPS positions.
/// Stock files get readable names. The rendered image is unchanged. Throws InputError for a damaged file.
[[nodiscard]] Shader withImagesAs(ImageEncoding encoding, const Shader& shader, const MediaLibrary& media);

/// Extracts the audio or video stream that a channel of `kind` plays, without metadata. A video that browsers
/// cannot play is re-encoded if `isForBrowser` is set or if it is a GIF or PNG. Throws InputError.
[[nodiscard]] MediaFile portableStream(MediaFile file, ChannelKind kind, bool isForBrowser);

/// Returns a warning if a port would contain copies of Shadertoy's stock files.
[[nodiscard]] Diagnostics warnOfStockMedia(const Shader& shader, const MediaLibrary& media);

/// Returns a note for each media file that a port contains, and for each file of code if there are several.
[[nodiscard]] Diagnostics listContents(const Shader& shader, const MediaLibrary& media,
                                       bool copiesStockMedia);

}  // namespace mainimage
