#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>

#include "compat/media/media_format.h"
#include "compat/os/files.h"
#include "compat/os/temporary_file.h"
#include "runtime/media/ffmpeg/ffmpeg_input.h"
#include "runtime/port/port_media.h"

namespace mainimage {
namespace {

using Arguments = FfmpegInput::Arguments;

struct Container {
  std::string_view codec;
  const char* muxer;
  const char* extension;
};

/// Browsers play these codecs from these containers, so such a stream is copied without loss.
constexpr auto kBrowserContainers = std::to_array<Container>({{"h264", "mp4", ".mp4"},
                                                              {"av1", "mp4", ".mp4"},
                                                              {"vp8", "webm", ".webm"},
                                                              {"vp9", "webm", ".webm"},
                                                              {"aac", "mp4", ".m4a"},
                                                              {"mp3", "mp3", ".mp3"},
                                                              {"opus", "ogg", ".ogg"},
                                                              {"vorbis", "ogg", ".ogg"}});

const Container* browserContainerFor(const std::string& codec) {
  const auto* found = std::ranges::find(kBrowserContainers, codec, &Container::codec);
  return found == kBrowserContainers.end() ? nullptr : found;
}

/// Writes a new file with the one stream that `options` select, and without the metadata of the old one.
MediaFile rewrite(const FfmpegInput& input, const Arguments& inputOptions, Arguments options,
                  const Container& container) {
  const ScratchFile output;
  options.insert(options.begin(), {"-map_metadata", "-1", "-map_chapters", "-1", "-fflags", "+bitexact", "-f",
                                   container.muxer, "-y"});
  options.push_back("file:" + output.path());
  std::ignore = input.convert(inputOptions, options);
  return {std::filesystem::path(input.name).filename().replace_extension(container.extension).string(),
          peekFile(output.path())};
}

MediaFile rewriteAudio(const FfmpegInput& input) {
  const Container* container = browserContainerFor(input.probeAudio().codec);
  return rewrite(input, {}, {"-map", "0:a:0", "-c:a", container != nullptr ? "copy" : "flac"},
                 container != nullptr ? *container : Container{"", "flac", ".flac"});
}

MediaFile rewriteVideo(const FfmpegInput& input, MediaFormat format, bool isForBrowser) {
  const VideoInfo video = input.probeVideo({});
  const Container* container = browserContainerFor(video.codec);
  const bool isPlayable =
      container != nullptr && !video.isHdr && (video.codec != "h264" || video.pixelFormat.ends_with("420p"));
  if (!isPlayable && (isForBrowser || format == MediaFormat::Gif || format == MediaFormat::Png)) {
    // A newer ffmpeg takes the colour tags from the frames, which would still claim to be HDR.
    const std::string filters =
        video.filters +
        ",setparams=color_primaries=bt709:color_trc=bt709,format=rgba,scale=out_color_matrix=bt709,setsar=1";
    Arguments options = absl::StrSplit(
        "-map 0:V:0 -fps_mode vfr -colorspace bt709 -c:v libvpx-vp9 -b:v 0 -crf 18 -row-mt 1 -cpu-used 4",
        ' ');
    options.insert(options.end(), {"-vf", filters, "-pix_fmt", video.hasAlpha ? "yuva420p" : "yuv420p"});
    return rewrite(input, video.inputOptions, options, *browserContainerFor("vp9"));
  }
  Arguments options = {"-map", "0:V:0", "-c:v", "copy"};
  // Camcorders write their GPS position into the H.264 stream, as SEI messages.
  if (format == MediaFormat::MpegTs && video.codec == "h264")
    options.insert(options.end(), {"-bsf:v", "filter_units=remove_types=6"});
  if (video.hasAlpha) options.insert(options.end(), {"-metadata:s:v", "alpha_mode=1"});
  // Only the MP4 family keeps a phone's rotation with every version of ffmpeg.
  const bool isMp4 = format == MediaFormat::Mp4;
  const Container other = isMp4 ? Container{"", "mov", ".mov"} : Container{"", "matroska", ".mkv"};
  return rewrite(input, {"-fflags", "+genpts"}, options,
                 container == nullptr ? other
                 : isMp4              ? *browserContainerFor("h264")
                                      : *container);
}

}  // namespace

MediaFile portableStream(MediaFile file, ChannelKind kind, bool isForBrowser) {
  const MediaFormat format = detectMediaFormat(file.bytes);
  if (format == MediaFormat::BrowserAudio || !canFeed(format, kind)) return file;
  const EmbeddedFile source(std::move(file.bytes));
  const FfmpegInput input = {source.path(), file.name};
  return kind == ChannelKind::Music ? rewriteAudio(input) : rewriteVideo(input, format, isForBrowser);
}

}  // namespace mainimage
