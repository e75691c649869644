#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>

#include "compat/os/files.h"
#include "tests/support/drawing.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class LostData : public testing::Test {
 protected:
  /// Runs a shell script in the folder. In it, `mainimage` is the built program.
  ProcessResult shell(const std::string& script, Words prefix = {}) const {
    prefix.insert(prefix.end(), {"sh", "-c", R"(cd "$1"; PATH=${2%/*}:$PATH; )" + script, "sh", folder.path(),
                                 MAINIMAGE_PROGRAM});
    return run(prefix);
  }

  [[nodiscard]] std::vector<fs::path> parts() const {
    std::vector<fs::path> paths;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.path())) {
      if (entry.path().extension() == ".part") paths.push_back(entry.path());
    }
    return paths;
  }

  /// Returns once the encoder has written something.
  void startEndlessRender(Words prefix = {}) {
    const Words words =
        mainimageWith({"render", plain, "-o", video, "--size", "64x64", "--frames", "9000000"});
    prefix.insert(prefix.end(), words.begin(), words.end());
    render.emplace(prefix);
    ASSERT_TRUE(eventually([&] { return !parts().empty() && fs::file_size(parts().front()) > 0; }));
  }

  TempFolder folder;
  const std::string plain = folder.write("plain.glsl", mainImageOf("o = fract(p.xyxy * iTime);"));
  const std::string video = folder / "out.mp4";
  std::optional<Process> render;
};

TEST_F(LostData, NoCommandWritesOverItsInput) {
  folder.write("reads.glsl", mainImageOf("o = texture(iChannel0, p);"));
  folder.write("lib.glsl", "const float k = 1.;");
  folder.write("includes.glsl", "#include \"lib.glsl\"\n" + mainImageOf("o = vec4(k);"));
  folder.write("names.glsl", "#iChannel0 \"in.mp4\"\n" + mainImageOf("o = texture(iChannel0, p);"));
  folder.write("values.json", "{}");
  folder.write("own/image.glsl", mainImageOf("o = vec4(1);"));
  ASSERT_EQ(shell("mainimage render plain.glsl --size 16x16 --frames 3 -o in.mp4 &&"
                  "mainimage render plain.glsl --size 16x16 -o in_2.png &&"
                  "ffmpeg -v error -f lavfi -i sine -t 0.1 in.wav &&"
                  "ln in.mp4 hard.mp4 && ln -s in.mp4 soft.mp4 && ln -s lib.glsl lib.png")
                .status,
            0);
  const std::string checksums = "find . -type f | sort | xargs cksum";
  const std::string before = shell(checksums).out;
  for (const char* command : {
           "render plain.glsl --webcam in.mp4 -o in.mp4",
           "render plain.glsl --audio in.wav -o ./in.wav",
           "render reads.glsl --channel0 soft.mp4 -o hard.mp4",
           "render reads.glsl --channel0 in_2.png -o in_%d.png --frames 5",
           "render reads.glsl --channel0 in.mp4 -o - --frames 1 >> in.mp4",
           "render names.glsl -o soft.mp4",
           "render includes.glsl -o lib.png",
           "compare - plain.glsl --report reads.glsl < reads.glsl",
           "compare plain.glsl plain.glsl --uniforms values.json --report values.json",
           "compare plain.glsl names.glsl --report in.mp4",
           "compare plain.glsl in.mp4 --report hard.mp4",
           "port own/image.glsl --to folder -o own --force",
       }) {
    const ProcessResult result = shell(std::string("mainimage ") + command);
    EXPECT_EQ(result.status, 2) << command;
    EXPECT_THAT(result.err, HasSubstr("is a file that this command reads")) << command;
    ASSERT_EQ(shell(checksums).out, before) << command;
  }
}

TEST_F(LostData, AHangUpKeepsTheVideoEvenWithoutATerminalToPrintOn) {
  startEndlessRender({"sh", "-c", R"(exec "$@" >/dev/full 2>&1)", "sh"});
  render->signal(SIGHUP);
  EXPECT_EQ(render->wait().status, 128 + SIGHUP);
  EXPECT_THAT(parts(), testing::IsEmpty());
  EXPECT_EQ(shell("ffprobe -v error out*.mp4").status, 0);
}

TEST_F(LostData, AHangUpStaysIgnoredUnderNohup) {
  startEndlessRender({"nohup"});
  render->signal(SIGHUP);
  render->signal(SIGTERM);
  EXPECT_EQ(render->wait().status, 128 + SIGTERM);
}

TEST_F(LostData, ThePartOfAKilledRenderIsRemovedButNotThatOfARunningOne) {
  startEndlessRender();
  const std::string another = "mainimage render plain.glsl --size 8x8 -o other.png";
  EXPECT_EQ(shell(another).status, 0);
  EXPECT_THAT(parts(), testing::SizeIs(1));
  render->signal(SIGKILL);
  render->wait();
  EXPECT_EQ(shell(another).status, 0);
  EXPECT_THAT(parts(), testing::IsEmpty());
}

TEST_F(LostData, AFullDiskUnderTheCachesCostsOnlySpeed) {
  const Words ownMounts = {"unshare", "--map-root-user", "--mount"};
  const std::string mount =
      "mkdir -p disk && mount -t tmpfs -o size=8m none disk && export XDG_CACHE_HOME=$PWD/disk";
  if (shell(mount, ownMounts).status != 0) GTEST_SKIP() << "This user cannot mount a file system.";
  const std::string fill = "; cat /dev/zero > disk/filler; ";
  const ProcessResult full =
      shell(mount + fill + "mainimage check plain.glsl && mainimage render plain.glsl -o a.png --size 8x8",
            ownMounts);
  EXPECT_EQ(full.status, 0) << full.err;

  // The disk fills while the program waits for its shader. The pipe has the file's name, which goes into the
  // PNG.
  const ProcessResult later = shell(
      mount + "; mkdir pipe; mkfifo pipe/plain.glsl; mainimage render pipe/plain.glsl -o b.png --size 8x8 &" +
          "exec 3> pipe/plain.glsl" + fill + "cat plain.glsl >&3; exec 3>&-; wait $!",
      ownMounts);
  EXPECT_EQ(later.status, 0) << later.err;
  EXPECT_EQ(readFile(folder / "a.png"), readFile(folder / "b.png"));
}

}  // namespace
}  // namespace mainimage::test
