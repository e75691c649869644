#include "runtime/media/audio/analyser.h"

#include <gmock/gmock.h>

#include <numbers>

#include "compat/os/files.h"
#include "tests/runtime/media/generated_media.h"

namespace mainimage::test {
namespace {

TEST(Analyser, SpreadsASineOverFiveBinsLikeShadertoy) {
  AudioWindow window;
  for (std::size_t i = 0; i < window.size(); ++i)
    window[i] =
        StereoSample{1, 1} *
        static_cast<float>(0.01 * std::sin(2 * std::numbers::pi * 100 * static_cast<double>(i) / 2048));
  Analyser analyser;
  analyser.update(window);
  EXPECT_THAT(std::vector(&analyser.texture()->texels[97], &analyser.texture()->texels[104]),
              testing::ElementsAre(0, 43, 101, 118, 101, 43, 0));
}

TEST(Analyser, KeepsItsTextureThroughSilenceAndNans) {
  Analyser analyser;
  const auto silence = analyser.texture();
  AudioWindow window{};
  window[5].left = NAN;
  window[6].right = INFINITY;
  analyser.update(window);
  EXPECT_EQ(analyser.texture(), silence);
}

// tools/verify/analyser_reference.py recorded these, with a read every 768 samples.
TEST(Analyser, GivesAShaderTheBytesThatChromiumDoes) {
  for (const std::string name : {"stereo", "mono"}) {
    const std::string stem = projectFile("tests/runtime/media/chromium/" + name);
    const std::string wanted = readFile(stem + ".bytes");
    const ProcessResult outcome = runMainimage({"render", "-", "-o", "-", "--size", "512x2", "--frames", "24",
                                                "--fps", "57.421875", "--audio", stem + ".flac"},
                                               {.input = kShowChannel});
    ASSERT_EQ(outcome.out.size(), 4 * wanted.size()) << outcome.err;
    int unequal = 0;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      const auto got = static_cast<std::uint8_t>(outcome.out[4 * (i ^ 512)]);  // Its top row comes first.
      ASSERT_NEAR(got, static_cast<std::uint8_t>(wanted[i]), 1) << name << ", byte " << i;
      unequal += got != static_cast<std::uint8_t>(wanted[i]) ? 1 : 0;
    }
    RecordProperty(name + "_bytes_off_by_one", unequal);
    EXPECT_LT(unequal, 25) << name;
  }
}

}  // namespace
}  // namespace mainimage::test
