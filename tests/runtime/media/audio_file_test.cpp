#include "runtime/media/audio/audio_file.h"

#include <gmock/gmock.h>

#include "compat/os/files.h"
#include "runtime/media/audio/audio_reader.h"
#include "tests/runtime/media/generated_media.h"

namespace mainimage::test {
namespace {

std::vector<StereoSample> samplesOf(AudioFile& music, std::int64_t first, std::size_t count) {
  std::vector<StereoSample> samples(count);
  music.read(first, samples, ReadMode::Blocking);
  return samples;
}

TEST(AudioFile, IsSilentBeforeItsStartAndLoopsWithoutAGap) {
  const TempFolder folder;
  AudioFile music(liveFile(
      generate(folder / "ramp.wav", soundOf("(n+1)/32768|-0.25", 1), {"-af", "atrim=end_sample=1000"})));
  const auto sample = [](int number) { return StereoSample{static_cast<float>(number + 1) / 32768, -0.25}; };
  EXPECT_THAT(samplesOf(music, 7998, 4),
              testing::ElementsAre(sample(998), sample(999), sample(0), sample(1)));
  EXPECT_THAT(samplesOf(music, -1, 2), testing::ElementsAre(StereoSample(), sample(0)));
  EXPECT_EQ(music.length(), 1000);
  EXPECT_NEAR(music.positionAt(2500.0 / kSampleRate), 500.0 / kSampleRate, 1e-9);
}

TEST(AudioFile, PlaysTheCommonFormatsInTimeAndAtFullLevel) {
  const TempFolder folder;
  for (const char* name : {"a.mp3", "a.ogg", "a.opus", "a.m4a", "a.flac"}) {
    AudioFile music(liveFile(generate(folder / name, soundOf("0.5*sin(2*PI*441*t)", 0.5), {"-ar", "48000"})));
    const StereoSample crest = samplesOf(music, 10025, 1)[0];
    EXPECT_NEAR(crest.left, 0.5, 0.03) << name;
    EXPECT_EQ(crest.left, crest.right) << name;
    EXPECT_FALSE(music.check()) << name;
  }
}

TEST(AudioFile, MixesInTheCentreChannelOfSurroundSound) {
  const TempFolder folder;
  AudioFile music(liveFile(generate(folder / "six.flac", soundOf("0|0|0.5|0|0|0", 0.1))));
  EXPECT_GT(samplesOf(music, 100, 1)[0].right, 0.1);
}

TEST(AudioFile, HasTheSameSamplesAfterSkippingItsBeginning) {
  const TempFolder folder;
  for (const auto& [name, rate] : {std::pair("a.wav", "48000"),
                                   {"a.aiff", "44100"},
                                   {"a.flac", "96000"},
                                   {"b.flac", "44056"},
                                   {"a.mp3", "48000"},
                                   {"b.mp3", "22050"},
                                   {"a.m4a", "48000"},
                                   {"a.ogg", "32000"},
                                   {"a.opus", "48000"},
                                   {"a.ac3", "48000"}}) {
    const FfmpegInput file = liveFile(generate(folder / name, "anoisesrc=d=9:c=pink:seed=1", {"-ar", rate}));
    AudioFile whole(file);
    AudioFile rest(file, 7);
    const std::int64_t count = whole.length() - sampleAt(7.1);
    EXPECT_EQ(rest.length() + sampleAt(7), whole.length()) << name;
    EXPECT_TRUE(samplesOf(rest, sampleAt(0.1), count) == samplesOf(whole, sampleAt(7.1), count)) << name;
    EXPECT_FALSE(rest.check()) << name;
  }
}

TEST(AudioReader, ReadsLikeTheWholeFileWhereverItStarts) {
  const TempFolder folder;
  const auto noise = [&](const char* name, const char* options) {
    return generate(folder / name, std::string("anoisesrc=seed=1:") + options);
  };
  const std::string twoRates =
      readFile(noise("a.aac", "r=8000:d=5")) + readFile(noise("b.aac", "r=11025:d=61"));
  for (const std::string& path : {noise("a.flac", "r=8000:d=66"), folder.write("two-rates.aac", twoRates)}) {
    AudioFile whole(liveFile(path));
    // The second read loops or goes back, and the last pair starts after the end.
    for (const auto& times : {std::array{61.5, 65.9}, {62.0, 20.0}, {100.0, 101.0}}) {
      AudioReader reader(liveFile(path), times[0]);
      for (const double seconds : times) {
        std::vector<StereoSample> samples(kSampleRate);
        reader.read(sampleAt(seconds), samples);
        EXPECT_TRUE(samples == samplesOf(whole, sampleAt(seconds), kSampleRate)) << path << " at " << seconds;
        EXPECT_EQ(reader.positionAt(seconds + 1), whole.positionAt(seconds + 1));
      }
    }
    EXPECT_EQ(AudioReader(liveFile(path), 61).length(), whole.length());
  }
}

TEST(AudioFile, SaysWhatIsWrongWithAFile) {
  const TempFolder folder;
  const auto refuses = [](const std::string& path, const std::string& reason) {
    AudioFile music(liveFile(path));
    EXPECT_THAT([&] { std::ignore = music.length(); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(reason)));
  };
  refuses(folder.write("empty.mp3", ""), "damaged");
  refuses(generate(folder / "mute.mp4", numberedFrames(0.1)), "has no audio");
  refuses(generate(folder / "long.wav", "anullsrc=r=8:cl=mono:d=11000"), "limit of 3 hours");

  const std::string whole = readFile(generate(folder / "whole.flac", soundOf("random(0)", 1)));
  AudioFile cut(liveFile(folder.write("cut.flac", whole.substr(0, whole.size() / 2))));
  EXPECT_GT(cut.length(), kSampleRate / 4);
  EXPECT_EQ(cut.check().value().id, "damaged-media");
}

}  // namespace
}  // namespace mainimage::test
