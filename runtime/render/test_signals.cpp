#include "runtime/render/test_signals.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/base/text.h"
#include "compat/os/files.h"

namespace mainimage {
namespace {

constexpr std::string_view kSignalPrefix = "test signal ";
constexpr double kSignalLoopSeconds = 83;
constexpr std::int64_t kIdentifyingBytes = 4 << 20;  // This many are read at each end of a file.

}  // namespace

LiveFrame testPattern(ChannelKind kind, double seconds, SignalId id, double gain) {
  const double frequency = .11 + 1e-4 * (id % 1021);
  const double offset = 2 * seconds + id % 1019;
  Image image = isAudio(kind) ? Image{.size = {512, 2}, .channels = 1} : Image{.size = {64, 36}};
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x) {
      for (int channel = 0; channel < image.channels; ++channel) {
        const double phase = frequency * x * (1 + channel) + .007 * y * y + .13 * y + channel + offset;
        const double level = channel == 3 ? 255 : gain * (140 + 100 * std::sin(phase));
        image.texels.push_back(static_cast<std::uint8_t>(std::clamp(level, 0.0, 255.0)));
      }
    }
  }
  return {std::make_shared<const Image>(std::move(image)), seconds};
}

LiveFrame testSignal(ChannelKind kind, double seconds, SignalId id) {
  // A driver gets the time as a float, so two times that round to the same float give the same signal.
  const double position = std::fmod(static_cast<float>(seconds), kSignalLoopSeconds);
  return testPattern(kind, position, id, .85 + .95 * std::sin(.7 * position));
}

SignalId signalIdOf(const MediaLibrary& library, const Shader& shader, const LiveSource& source) {
  std::string identity = fmt::format("{} {}", static_cast<int>(source.kind),
                                     std::filesystem::path(source.media.path).filename().string());
  if (const std::optional<FfmpegInput> file = findLiveFile(library, shader, source))
    identity = peekFileEdge(file->path, kIdentifyingBytes) + peekFileEdge(file->path, -kIdentifyingBytes);
  return static_cast<SignalId>(std::hash<std::string>()(identity));
}

void bindTestSignals(Shader& shader, const MediaLibrary& library,
                     const std::map<SignalId, SignalId>& aliases) {
  for (Pass& pass : shader.passes) {
    for (Channel& channel : pass.channels) {
      if (!isLive(channel.kind)) continue;
      const SignalId id = signalIdOf(library, shader, sourceOf(channel));
      channel.media = {fmt::format("{}{}", kSignalPrefix, aliases.contains(id) ? aliases.at(id) : id), true};
      channel.kind = isAudio(channel.kind) ? ChannelKind::Microphone : ChannelKind::Webcam;
    }
  }
}

std::optional<SignalId> boundSignalOf(const LiveSource& source) {
  const std::string_view path = source.media.path;
  if (needsFile(source.kind) || !path.starts_with(kSignalPrefix)) return std::nullopt;
  return static_cast<SignalId>(leadingNumber(path.substr(kSignalPrefix.size())));
}

}  // namespace mainimage
