#include "runtime/media/audio/audio_file.h"

#include <gmock/gmock.h>

#include "compat/os/files.h"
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
