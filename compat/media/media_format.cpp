#include "compat/media/media_format.h"

#include <algorithm>
#include <array>
#include <string>

#include "compat/base/text.h"
#include "compat/os/files.h"

namespace mainimage {
namespace {

using namespace std::string_view_literals;
using enum MediaFormat;

constexpr std::size_t kSniffedBytes = 4096;

struct Signature {
  std::string_view start;  // A '~' matches any byte.
  MediaFormat format;
};

// The first match wins. No signature may match ordinary text, or a shader could pass off a document as media.
// clang-format off
constexpr auto kSignatures = std::to_array<Signature>({
    {"\x89PNG", Png}, {"\xFF\xD8\xFF", Jpeg}, {"GIF87a", Gif}, {"GIF89a", Gif}, {"RIFF~~~~WEBP", WebP},
    {"~~~~ftypavi", Heif}, {"~~~~ftyphei", Heif}, {"~~~~ftyphev", Heif}, {"~~~~ftypmif", Heif}, {"~~~~ftypmsf1", Heif},
    {"II*\0"sv, Tiff}, {"MM\0*"sv, Tiff}, {"v/1\x01", Exr}, {"#?RADIANCE\n", Radiance}, {"#?RGBE\n", Radiance},
    {"BM~~~~~~~~~~~~~\0\0\0"sv, OtherImage}, {"8BPS\0\1"sv, OtherImage}, {"P5\n", OtherImage}, {"P6\n", OtherImage},
    {"BIN\0"sv, Volume},
    {"ID3\2", BrowserAudio}, {"ID3\3", BrowserAudio}, {"ID3\4", BrowserAudio}, {"fLaC~\0"sv, BrowserAudio},
    {"RIFF~~~~WAVE", BrowserAudio}, {"RF64~~~~WAVE", OtherAudio}, {"riff.\x91", OtherAudio},
    {"FORM~~~~AIF", OtherAudio}, {".snd\0"sv, OtherAudio}, {"caff\0\1"sv, OtherAudio}, {"\x0Bw", OtherAudio},
    {"MAC ~\x0F", OtherAudio}, {"wvpk~~~\0"sv, OtherAudio}, {"~~~~ftypM4A", OtherAudio}, {"~~~~ftypM4B", OtherAudio},
    {"\0~~~ftyp"sv, Mp4}, {"~~~~mdat", Mp4}, {"\0~~~moov"sv, Mp4}, {"\0~~~wide"sv, Mp4}, {"\0~~~free"sv, Mp4},
    {"\x1A\x45\xDF\xA3", OtherVideo}, {"RIFF~~~~AVI ", OtherVideo}, {"FLV\1", OtherVideo}, {"0&\xB2u", OtherVideo},
    {"\0\0\1\xBA"sv, OtherVideo}, {"\x06\x0E+4", OtherVideo}, {"DKIF\0"sv, OtherVideo}, {"YUV4MPEG2 W", OtherVideo},
});
// clang-format on

int byteAt(std::string_view bytes, std::size_t index) {
  return index < bytes.size() ? static_cast<unsigned char>(bytes[index]) : -1;
}

/// A transport stream has a sync byte every 188 bytes, or every 192 if it comes from a camcorder.
bool isMpegTs(std::string_view bytes) {
  if (bytes.find('\0') == std::string_view::npos) return false;
  for (const std::size_t stride : {188, 192}) {
    for (std::size_t first = 0; first < stride; ++first) {
      const auto isSync = [&](std::size_t packet) { return byteAt(bytes, first + packet * stride) == 'G'; };
      if (std::ranges::all_of(std::array{0U, 1U, 2U, 3U, 4U}, isSync)) return true;
    }
  }
  return false;
}

/// An MP3 or AAC file without tags starts with a frame header, perhaps after padding.
bool isMpegAudio(std::string_view bytes) {
  const std::size_t start = std::min(bytes.find_first_not_of('\0'), bytes.size());
  const int second = byteAt(bytes, start + 1);
  // Layer I is left out, because its header is also the byte order mark of UTF-16 text.
  return byteAt(bytes, start) == 0xFF && second >= 0xE0 && (second & 6) != 6;
}

/// TGA has no signature, so this checks the palette flag, the image type and the bits per pixel.
bool isTga(std::string_view bytes) {
  const auto isOneOf = [&](std::size_t index, std::initializer_list<int> values) {
    return std::ranges::count(values, byteAt(bytes, index)) > 0;
  };
  return isOneOf(1, {0, 1}) && isOneOf(2, {1, 2, 3, 9, 10, 11}) && isOneOf(16, {8, 15, 16, 24, 32});
}

ChannelKind kindOfFormat(MediaFormat format) {
  return format < Volume    ? ChannelKind::Texture
         : format == Volume ? ChannelKind::Volume
         : format < Mp4     ? ChannelKind::Music
                            : ChannelKind::Video;
}

}  // namespace

MediaFormat detectMediaFormat(std::string_view bytes) {
  bytes = bytes.substr(0, kSniffedBytes);
  for (const auto& [start, format] : kSignatures) {
    const auto matches = [](char wanted, char actual) { return wanted == '~' || wanted == actual; };
    if (std::ranges::equal(start, bytes.substr(0, start.size()), matches)) return format;
  }
  if (bytes.starts_with("OggS\0"sv)) {
    const auto has = [&](const char* codec) { return bytes.find(codec) != std::string_view::npos; };
    return has("\x80theora") || has("OVP80") ? OtherVideo : BrowserAudio;
  }
  return isMpegTs(bytes) ? MpegTs : isMpegAudio(bytes) ? BrowserAudio : isTga(bytes) ? OtherImage : Unknown;
}

MediaFormat detectMediaFormatOfFile(const std::filesystem::path& path) {
  const std::string bytes = peekFileEdge(path, kSniffedBytes);
  return bytes.empty() ? Unknown : detectMediaFormat(bytes);
}

bool canFeed(MediaFormat format, ChannelKind kind) {
  if (format == Unknown) return false;
  const ChannelKind own = kindOfFormat(format);
  return own == kind || (kind == ChannelKind::CubemapFile && own == ChannelKind::Texture) ||
         (kind == ChannelKind::Music && own == ChannelKind::Video) ||
         (kind == ChannelKind::Video && (format == Gif || format == Png));
}

std::optional<ChannelKind> channelKindOfExtension(const std::filesystem::path& path) {
  constexpr auto kExtensions = std::to_array<std::pair<std::string_view, ChannelKind>>(
      {{" .png .jpg .jpeg .jfif .gif .bmp .tga .webp .avif .heic .heif .tif .tiff .hdr .exr ",
        ChannelKind::Texture},
       {" .mp3 .ogg .oga .wav .flac .m4a .mka .weba .aac .opus .aif .aiff .wma ", ChannelKind::Music},
       {" .mp4 .m4v .webm .ogv .mov .mkv .avi .mpg .mpeg .ts .mts .m2ts .3gp .wmv .flv ", ChannelKind::Video},
       {" .bin ", ChannelKind::Volume}});
  const std::string extension = ' ' + lowercase(path.extension().string()) + ' ';
  for (const auto& [extensions, kind] : kExtensions) {
    if (extensions.find(extension) != std::string_view::npos) return kind;
  }
  return std::nullopt;
}

std::optional<ChannelKind> channelKindOfFile(const std::filesystem::path& path) {
  const MediaFormat format = detectMediaFormatOfFile(path);
  const std::optional<ChannelKind> named = channelKindOfExtension(path);
  const bool isAudioOfVideo = named == ChannelKind::Music && canFeed(format, ChannelKind::Music);
  return format == Unknown || isAudioOfVideo ? named : kindOfFormat(format);
}

}  // namespace mainimage
