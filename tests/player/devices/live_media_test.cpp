#include "player/devices/live_media.h"

#include "tests/player/devices/playing.h"

namespace mainimage::test {
namespace {

using testing::IsEmpty;

TEST_F(Playing, RecoversFromMissingAndDamagedMusicAndFreezesItWhilePaused) {
  play(shaderReading("music", "song.wav"), {.isMuted = true});
  EXPECT_TRUE(eventuallyReports("missing-media"));
  EXPECT_EQ(shown()->texels[512], 128);
  folder.write("song.wav", "text");
  EXPECT_TRUE(eventuallyReports("bad-media"));
  std::filesystem::rename(writeTone("whole.wav"), folder / "song.wav");
  EXPECT_TRUE(eventuallyShowsTone());
  EXPECT_THAT(media->problems(), IsEmpty());

  const auto before = input.live.begin()->second.image;
  media->update(input, 0);
  EXPECT_EQ(shown(), before.get());
}

TEST_F(Playing, SeeksAVideoWhilePaused) {
  generate(folder / "clip.mp4", numberedFrames(10));
  play(shaderReading("video", "clip.mp4"));
  speed = 0;
  for (const int frame : {200, 15, 330}) {
    seconds = frame / 30.0;
    EXPECT_TRUE(playsUntil([&] { return !media->needsFrames(); }));
    EXPECT_EQ(numberOf(*shown()), frame % 300);
  }
}

}  // namespace
}  // namespace mainimage::test
