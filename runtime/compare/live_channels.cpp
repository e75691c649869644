#include "runtime/compare/live_channels.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runtime/media/audio/analyser.h"
#include "runtime/media/audio/audio_file.h"
#include "runtime/media/video/video_file.h"
#include "runtime/render/test_signals.h"

namespace mainimage::compare {
namespace {

struct NamedSource {
  LiveSource source;
  std::optional<FfmpegInput> file;
  std::string place;  // This is the first channel that shows it.
};

std::map<SignalId, NamedSource> liveSourcesOf(const Shader& shader, const MediaLibrary& library) {
  std::map<SignalId, NamedSource> sources;
  for (const Pass& pass : shader.passes) {
    for (int i = 0; i < channelCountOf(pass); ++i) {
      if (!isLive(pass.channels[i].kind)) continue;
      const LiveSource source = sourceOf(pass.channels[i]);
      sources.try_emplace(signalIdOf(library, shader, source),
                          NamedSource{source, findLiveFile(library, shader, source),
                                      fmt::format("iChannel{} of {}", i, nameOf(pass))});
    }
  }
  return sources;
}

/// Returns the texels of a few frames of a video, or of a few spectra.
std::vector<std::uint8_t> excerptsOf(const FfmpegInput& file, bool isAudioFile) {
  std::vector<std::uint8_t> texels;
  for (const double seconds : {.31, 1.73, 7.19}) {
    if (!isAudioFile) {
      const LiveFrame frame = VideoFile(file, seconds).frameAt(seconds, ReadMode::Blocking).value();
      texels.insert(texels.end(), frame.image->texels.begin(), frame.image->texels.end());
      continue;
    }
    AudioWindow window;
    AudioFile(file).read(sampleAt(seconds), window, ReadMode::Blocking);
    Analyser analyser;
    analyser.update(window);
    const std::shared_ptr<const Image> texture = analyser.texture();
    texels.insert(texels.end(), texture->texels.begin(), texture->texels.begin() + texture->size.width);
  }
  return texels;
}

bool isSameSource(const NamedSource& original, const NamedSource& port) {
  constexpr int kCodecLevels = 48;
  constexpr std::size_t kTexelsPerOutlier = 200;
  const bool isSound = isAudio(original.source.kind);
  if (isSound != isAudio(port.source.kind)) return false;
  if (!original.file || !port.file)
    return !isFileSource(original.source) || !isFileSource(port.source) || port.file.has_value();
  const std::vector<std::uint8_t> expected = excerptsOf(*original.file, isSound);
  const std::vector<std::uint8_t> actual = excerptsOf(*port.file, isSound);
  if (expected.size() != actual.size()) return false;
  std::size_t outliers = 0;
  for (std::size_t i = 0; i < expected.size(); ++i)
    outliers += std::abs(expected[i] - actual[i]) > kCodecLevels ? 1 : 0;
  return outliers * kTexelsPerOutlier <= expected.size();
}

}  // namespace

Diagnostics pairLiveChannels(Shader& original, Shader& port, const MediaLibrary& library) {
  std::map<SignalId, NamedSource> unpaired = liveSourcesOf(original, library);
  std::map<SignalId, NamedSource> ofPort = liveSourcesOf(port, library);
  Diagnostics notes;
  const auto noteOther = [&](const NamedSource& source) {
    notes.push_back({Severity::Note, "other-media",
                     fmt::format("The port's {} plays {}, and the original's does not.", source.place,
                                 describeMedia(source.source.media.path))});
  };
  std::erase_if(ofPort, [&](const auto& entry) {
    const auto copy = unpaired.extract(entry.first);
    if (copy && copy.mapped().place != entry.second.place) noteOther(entry.second);
    return !copy.empty();
  });
  std::map<SignalId, SignalId> aliases;
  for (const auto& entry : ofPort) {
    const auto same = std::ranges::find_if(
        unpaired, [&](const auto& each) { return isSameSource(each.second, entry.second); });
    if (same == unpaired.end()) {
      if (isFileSource(entry.second.source)) noteOther(entry.second);
      continue;
    }
    aliases[entry.first] = same->first;
    unpaired.erase(same);
  }
  bindTestSignals(original, library);
  bindTestSignals(port, library, aliases);
  return notes;
}

std::vector<Cause> findUnknownLiveFiles(const Shader& original, const MediaLibrary& library) {
  for (const auto& entry : liveSourcesOf(original, library)) {
    const auto& [source, file, place] = entry.second;
    if (file || !isFileSource(source) || !original.info.id.empty() ||
        findStockByPath(source.media.path) != nullptr)
      continue;
    return {{"missing-media",
             fmt::format("The file of the original's {} is missing ({}), so it is unknown whether the port "
                         "plays the same.",
                         place, source.media.path),
             "Pass the folder that holds the file with --media."}};
  }
  return {};
}

std::vector<Cause> findFilesMissingFromPort(const Shader& original, const Shader& port,
                                            const MediaLibrary& library) {
  const auto missingFrom = [&](const Shader& shader) {
    Diagnostics missing = library.listMissing(shader);
    std::erase_if(missing, [](const Diagnostic& each) { return each.id != "missing-media"; });
    return missing;
  };
  const Diagnostics missing = missingFrom(port);
  if (missing.size() <= missingFrom(original).size()) return {};
  return {{"missing-media", "A file of the port is missing. " + missing.front().message,
           "Put the file where the port names it.", missing.front().pass}};
}

}  // namespace mainimage::compare
