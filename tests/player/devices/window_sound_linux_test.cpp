#include "tests/player/devices/pulse_server.h"
#include "tests/player/window_test.h"
#include "tests/runtime/media/generated_media.h"

namespace mainimage::test {
namespace {

class WindowWithSound : public PulseServer, public WindowTest {
 protected:
  static bool comesToHear(const Ear& ear, float left) {
    return eventually([&] { return ear.newest() && std::abs(ear.newest()->left - left) < 0.01; });
  }
};

TEST_F(WindowWithSound, FollowsPauseMuteScrubAndRewind) {
  const Ear ear;
  const std::string shader = writeSoundShader(folder, "vec2(time < 500. ? .25 : time < 600. ? .75 : .5)");
  const PlayerWindow& window = play(shader, {"--start", "500"});
  EXPECT_TRUE(comesToHear(ear, 0.75));
  for (const char* key : {"space", "m"}) {
    window.type(key);
    EXPECT_TRUE(comesToHear(ear, 0)) << key;
    window.type(key);
    EXPECT_TRUE(comesToHear(ear, 0.75)) << key;
  }
  display.xdotool({"key", "--repeat", "20", "Right"});
  EXPECT_TRUE(comesToHear(ear, 0.5));
  window.type("BackSpace");
  EXPECT_TRUE(comesToHear(ear, 0.25));
}

TEST_F(WindowWithSound, ShowsWhatTheComputerPlaysAndPlaysOnWithoutIt) {
  const std::string code = greenIf("texelFetch(iChannel0, ivec2(100, 0), 0).r > .9");
  const PlayerWindow& window = playText(code, {"--audio", "system"}, {400, 300});
  EXPECT_TRUE(window.eventuallyShows(kRed));
  const Process tone(
      {"paplay", "--device=out", generate(folder / "tone.wav", soundOf("0.5*sin(2*PI*n*100/2048)", 30))});
  EXPECT_TRUE(window.eventuallyShows(kGreen));
  stop();
  EXPECT_TRUE(window.eventuallyPrints("Cannot record the computer's audio output"));
  EXPECT_TRUE(window.eventuallyShows(kRed));
}

TEST_F(WindowWithSound, ShowsWhatTheMicrophoneHears) {
  plugInMicrophone();
  const std::string code = greenIf(
      "texelFetch(iChannel0, ivec2(100, 0), 0).r > .9 && texelFetch(iChannel0, ivec2(80, 0), 0).r < .5");
  const PlayerWindow& window = playText(code, {"--audio", "mic"}, {400, 300});
  EXPECT_TRUE(window.eventuallyShows(kRed));
  {
    const Process tone(
        {"paplay", "--device=room", generate(folder / "tone.wav", soundOf("0.5*sin(2*PI*n*100/2048)", 60))});
    EXPECT_TRUE(window.eventuallyShows(kGreen));
  }
  EXPECT_TRUE(window.eventuallyShows(kRed));
}

TEST_F(WindowWithSound, PlaysAVideoInPlaceOfTheWebcam) {
  const std::string clip = generate(folder / "clip.mp4", "color=s=16x16:d=2,geq='255*lt(T,1)':128:128");
  const PlayerWindow& window =
      playText(greenIf("texture(iChannel0, p).r > .5 && iChannelResolution[0].x == 16."), {"--webcam", clip});
  for (const Rgba color : {kGreen, kRed, kGreen}) EXPECT_TRUE(window.eventuallyShows(color));
}

}  // namespace
}  // namespace mainimage::test
