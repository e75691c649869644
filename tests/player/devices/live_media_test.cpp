#include "player/devices/live_media.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include "compat/open_source.h"
#include "compat/os/files.h"
#include "player/devices/capture.h"
#include "tests/player/devices/pulse_server.h"
#include "tests/runtime/media/generated_media.h"
#include "tests/support/drawing.h"

namespace mainimage::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr int kToneBin = 100;

/// Drives a LiveMedia as the player does, but with a clock that the test sets.
class Playing : public testing::Test {
 protected:
  void play(const std::string& file, const LiveOptions& options = {}, bool isReload = false) {
    Shader shader = openSource(file).pick({});
    options.choices.applyTo(shader);
    if (!media) media.emplace(options);
    media->play(compileShader(context.device(), std::move(shader)), isReload);
  }

  std::string shaderReading(const std::string& type, const std::string& path = "") {
    return folder.write(type + ".json", shaderJson(kShowChannel, type, path));
  }

  bool playsUntil(const std::function<bool()>& holds) {
    return eventually([&] {
      input = {.seconds = seconds += 1e-6 * speed};
      media->update(input, speed);
      return holds();
    });
  }

  bool eventuallyReports(const std::string& problem) {
    return playsUntil([&] { return std::ranges::count(media->problems(), problem, &Diagnostic::id) > 0; });
  }

  [[nodiscard]] const Image* shown() const {
    return input.live.empty() ? nullptr : input.live.begin()->second.image.get();
  }

  bool eventuallyShowsTone() {
    return playsUntil([&] { return shown()->texels[kToneBin] == 255 && shown()->texels[3 * kToneBin] < 50; });
  }

  bool comesToShowFrame(int number) {
    return playsUntil([&] { return shown() != nullptr && numberOf(*shown()) == number; });
  }

  bool comesToSound(const Ear& ear, float left) {
    return playsUntil([&] { return ear.newest() && std::abs(ear.newest()->left - left) < 0.01; });
  }

  std::string writeTone(const std::string& name) {
    return generate(folder / name, soundOf(fmt::format("0.5*sin(2*PI*n*{}/2048)", kToneBin), 30));
  }

  TempFolder folder;
  PulseServer server;
  gl::HeadlessContext context{gl::ApiChoice::Auto};
  std::optional<LiveMedia> media;
  FrameInput input;
  double seconds = 1;
  double speed = 1;
};

TEST_F(Playing, PlaysSoundAndFollowsScrubPauseVolumeAndRewind) {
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

TEST_F(Playing, ContinuesWithoutAnAudioDeviceAndUsesOneThatAppears) {
  play(writeSoundShader(folder, "vec2(.5)"));
  EXPECT_TRUE(comesToSound(Ear(), 0.5));
  server.stop();
  EXPECT_TRUE(eventuallyReports("no-audio-device"));
  server.start();
  EXPECT_TRUE(comesToSound(Ear(), 0.5));
  EXPECT_THAT(media->problems(), IsEmpty());
  EXPECT_THAT(media->takeNewProblems(), testing::SizeIs(1));
}

TEST_F(Playing, PlaysMusicThatNoPassReads) {
  const Ear ear;
  generate(folder / "song.flac", soundOf("0.25", 0.5));
  play(folder.write("a.json", shaderJson(mainImageOf("o = vec4(1);"), "music", "song.flac")));
  EXPECT_TRUE(comesToSound(ear, 0.25));
  EXPECT_FALSE(media->needsFrames());
}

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

TEST_F(Playing, RecordsSystemAudioEvenAfterTheServerRestarts) {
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

TEST_F(Playing, OpensTheMicrophoneOnlyOnceItIsAllowedAndOnlyForThatShader) {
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

TEST_F(Playing, ReportsAnUnpluggedMicrophoneAndReconnects) {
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

// There is no camera to test with. A script in ffmpeg's place reads the device as a file instead.
TEST_F(Playing, ShowsACameraWhileItIsPluggedIn) {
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
  EXPECT_THAT([&] { std::ignore = openCamera(device); },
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
