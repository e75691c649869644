#include <sys/stat.h>

#include "compat/os/files.h"
#include "player/devices/capture.h"
#include "tests/player/devices/playing.h"
#include "tests/player/devices/pulse_server.h"

namespace mainimage::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class PlayingDevices : public Playing {
 protected:
  ~PlayingDevices() override { media.reset(); }  // It must go before the server.

  bool comesToSound(const Ear& ear, float left) {
    return playsUntil([&] { return ear.newest() && std::abs(ear.newest()->left - left) < 0.01; });
  }

  PulseServer server;
};

TEST_F(PlayingDevices, PlaysSoundAndFollowsScrubPauseVolumeAndRewind) {
  const Ear ear;
  play(writeSoundShader(folder, "vec2(time < 100. ? .25 : .75)"));
  EXPECT_TRUE(comesToSound(ear, 0.25));
  seconds = 400;
  EXPECT_TRUE(comesToSound(ear, 0.75));
  speed = 0;
  EXPECT_TRUE(comesToSound(ear, 0));
  speed = 1;
  media->setVolume(0.5, false);
  EXPECT_TRUE(comesToSound(ear, 0.375));
  seconds = 0;
  EXPECT_TRUE(comesToSound(ear, 0.125));
  play(writeSoundShader(folder, "vec2(-1)"), {}, true);
  EXPECT_TRUE(comesToSound(ear, -0.5));
  EXPECT_THAT(media->problems(), IsEmpty());
}

TEST_F(PlayingDevices, ContinuesWithoutAnAudioDeviceAndUsesOneThatAppears) {
  play(writeSoundShader(folder, "vec2(.5)"));
  EXPECT_TRUE(comesToSound(Ear(), 0.5));
  server.stop();
  EXPECT_TRUE(eventuallyReports("no-audio-device"));
  server.start();
  EXPECT_TRUE(comesToSound(Ear(), 0.5));
  EXPECT_THAT(media->problems(), IsEmpty());
  EXPECT_THAT(media->takeNewProblems(), testing::SizeIs(1));
}

TEST_F(PlayingDevices, PlaysMusicThatNoPassReads) {
  const Ear ear;
  generate(folder / "song.flac", soundOf("0.25", 0.5));
  play(folder.write("a.json", shaderJson(mainImageOf("o = vec4(1);"), "music", "song.flac")));
  EXPECT_TRUE(comesToSound(ear, 0.25));
  EXPECT_FALSE(media->needsFrames());
}

TEST_F(PlayingDevices, RecordsSystemAudioEvenAfterTheServerRestarts) {
  const Words playTone = {"paplay", "--device=out", writeTone("tone.wav")};
  play(shaderReading("musicstream", "https://soundcloud.com/a/b"), {.choices = {.audio = "system"}});
  for (int round = 0; round < 2; ++round) {
    if (round > 0) server.start();
    const Process tone(playTone);
    EXPECT_TRUE(eventuallyShowsTone());
    EXPECT_THAT(media->problems(), IsEmpty());
    server.stop();
    EXPECT_TRUE(eventuallyReports("no-audio-input"));
  }
}

TEST_F(PlayingDevices, OpensTheMicrophoneOnlyOnceItIsAllowedAndOnlyForThatShader) {
  server.plugInMicrophone();
  const Process tone({"paplay", "--device=room", writeTone("tone.wav")});
  const std::string shader = shaderReading("mic");
  play(shader, {.allowed = {ChannelKind::Webcam}});
  EXPECT_TRUE(eventuallyReports("needs-permission"));
  EXPECT_THAT(media->pendingPermissions(), ElementsAre(ChannelKind::Microphone));
  EXPECT_EQ(PulseServer::listeners(), 0);

  media->allow(ChannelKind::Microphone);
  EXPECT_TRUE(eventuallyShowsTone());
  EXPECT_EQ(PulseServer::listeners(), 1);
  play(shader, {}, true);
  EXPECT_THAT(media->pendingPermissions(), IsEmpty());

  play(shader);
  EXPECT_TRUE(playsUntil([] { return PulseServer::listeners() == 0; }));
  EXPECT_TRUE(eventuallyReports("needs-permission"));
}

TEST_F(PlayingDevices, ReportsAnUnpluggedMicrophoneAndReconnects) {
  server.plugInMicrophone();
  const Process tone({"paplay", "--device=room", writeTone("tone.wav")});
  play(shaderReading("music", "song.mp3"), {.choices = {.audio = "mic"}});
  EXPECT_TRUE(eventuallyShowsTone());
  server.unplugMicrophone();
  EXPECT_TRUE(eventuallyReports("no-microphone"));
  server.plugInMicrophone();
  EXPECT_TRUE(playsUntil([&] { return media->problems().empty(); }));
  EXPECT_TRUE(eventuallyShowsTone());
}

// There is no camera to test with. A script in ffmpeg's place reads the device as a file instead.
TEST_F(PlayingDevices, ShowsACameraWhileItIsPluggedIn) {
  play(shaderReading("webcam"));
  EXPECT_TRUE(eventuallyReports("needs-permission"));
  EXPECT_EQ(shown(), nullptr);
  media.reset();

  const std::string device = folder / "camera";
  const std::string script = folder.write("bin/ffmpeg", R"(#!/bin/sh
PATH=${PATH#*:}
case "$*" in *"-f v4l2 -video_size 1280x720 -i "*) ;; *) echo "no such format" >&2; exit 1 ;; esac
shift 6
exec ffmpeg -v error "$@"
)");
  std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  const std::string realPath = environmentValue("PATH");
  const ScopedVariable path("PATH", folder / "bin" + ":" + realPath);
  EXPECT_THAT(
      [&] {
        const auto absent = openCamera(device);
        std::ignore = eventually([&] { return absent->latest().has_value(); });
      },
      testing::ThrowsMessage<InputError>(testing::HasSubstr("no camera")));

  ASSERT_EQ(mkfifo(device.c_str(), S_IRWXU), 0);
  const auto camera = openCamera(device);
  {
    const Process light({"env", "PATH=" + realPath, "ffmpeg", "-re", "-f", "lavfi", "-i", numberedFrames(100),
                         "-f", "yuv4mpegpipe", "-y", device});
    ASSERT_TRUE(eventually([&] { return camera->latest() && numberOf(*camera->latest()->image) > 7; }));
  }
  EXPECT_THROW(std::ignore = eventually([&] { return !camera->latest(); }), InputError);
}

}  // namespace
}  // namespace mainimage::test
