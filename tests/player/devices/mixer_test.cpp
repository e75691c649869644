#include "player/devices/mixer.h"

#include <gmock/gmock.h>

#include <utility>

namespace mainimage::test {
namespace {

using namespace std::chrono_literals;

/// The voice's level is a hundredth of the time in seconds, and each fill lasts 10 ms.
class Mixing : public testing::Test {
 protected:
  Mixing() {
    mixer.setVoices({[](std::int64_t first, std::span<StereoSample> samples) {
      for (StereoSample& sample : samples) sample = {static_cast<float>(first++) / kSampleRate / 100, 0.5};
    }});
  }

  std::vector<StereoSample> fill() {
    std::vector<StereoSample> samples(441);
    mixer.fill(samples, std::exchange(now, now + 10ms));
    return samples;
  }

  /// Returns the level after any fade has finished.
  double secondsHeard() {
    fill();
    return 100 * fill()[0].left;
  }

  Mixer mixer;
  Mixer::TimePoint now;
};

TEST_F(Mixing, FollowsPauseScrubAndRewind) {
  EXPECT_EQ(secondsHeard(), 0);
  mixer.follow({20, 1}, now);
  EXPECT_NEAR(secondsHeard(), 20.01, 1e-4);
  mixer.follow({20.02, 0}, now);
  EXPECT_EQ(secondsHeard(), 0);
  mixer.follow({50, 1}, now);
  EXPECT_NEAR(secondsHeard(), 50.01, 1e-4);
  mixer.follow({0, 1}, now);
  EXPECT_NEAR(secondsHeard(), 0.01, 1e-4);
}

TEST_F(Mixing, PlaysEvenlyThoughFramesComeUnevenly) {
  mixer.follow({0, 1}, now);
  fill();
  mixer.follow({0.06, 1}, now);
  EXPECT_NEAR(secondsHeard(), 0.02, 1e-4);
}

TEST_F(Mixing, ChangesPitchWithSpeed) {
  mixer.follow({1, 0.5}, now);
  EXPECT_NEAR(secondsHeard(), 1.005, 1e-4);
  EXPECT_NEAR(secondsHeard(), 1.015, 1e-4);
}

TEST_F(Mixing, NeverClicks) {
  std::vector<StereoSample> heard = {{}};
  for (const Transport transport : {Transport{40, 1}, {90, 1}, {0, 2}, {70, 1}, {70, 0}}) {
    mixer.follow(transport, now);
    mixer.setGain(transport.speed == 2 ? 0.2F : 1);
    std::ranges::copy(fill(), std::back_inserter(heard));
  }
  for (std::size_t i = 1; i < heard.size(); ++i) ASSERT_NEAR(heard[i].left, heard[i - 1].left, 0.01) << i;
  EXPECT_NEAR(heard[2 * 441].left, 0.9, 0.01);
}

}  // namespace
}  // namespace mainimage::test
