#include "player/session/playback_clock.h"

#include <gtest/gtest.h>

namespace mainimage::test {
namespace {

PlaybackClock::TimePoint atMillisecond(int count) {
  return PlaybackClock::TimePoint(std::chrono::milliseconds(count));
}

TEST(PlaybackClock, CountsTimeFromItsFirstFrame) {
  PlaybackClock clock(10);
  const FrameInput first = clock.nextFrame(atMillisecond(5000));
  EXPECT_EQ(first.frame, 0);
  EXPECT_EQ(first.seconds, 10);
  EXPECT_EQ(first.secondsSinceLastFrame, 1.0 / 60);
  const FrameInput second = clock.nextFrame(atMillisecond(5250));
  EXPECT_EQ(second.frame, 1);
  EXPECT_EQ(second.seconds, 10.25);
  EXPECT_EQ(second.secondsSinceLastFrame, 0.25);
}

TEST(PlaybackClock, LeavesPausesOutAndCountsTheirFrames) {
  PlaybackClock clock;
  clock.nextFrame(atMillisecond(0));
  clock.nextFrame(atMillisecond(500));
  clock.setPaused(true);
  clock.nextFrame(atMillisecond(2000));
  EXPECT_EQ(clock.nextFrame(atMillisecond(3000)).seconds, 0.5);
  clock.setPaused(false);
  const FrameInput resumed = clock.nextFrame(atMillisecond(9000));
  EXPECT_EQ(resumed.frame, 4);
  EXPECT_EQ(resumed.seconds, 0.5);
  EXPECT_EQ(resumed.secondsSinceLastFrame, 1.0 / 60);
}

TEST(PlaybackClock, RefreshesTheRateAfterHalfASecond) {
  PlaybackClock clock;
  for (int i = 0; i <= 5; ++i) EXPECT_EQ(clock.nextFrame(atMillisecond(100 * i)).frameRate, 60);
  EXPECT_DOUBLE_EQ(clock.nextFrame(atMillisecond(600)).frameRate, 10);
}

TEST(PlaybackClock, OnlyARewindResetsTheFrame) {
  PlaybackClock clock;
  clock.nextFrame(atMillisecond(0));
  clock.seek(30);
  const FrameInput sought = clock.nextFrame(atMillisecond(700));
  EXPECT_EQ(std::pair(sought.seconds, sought.frame), std::pair(30.0, std::int64_t{1}));
  clock.rewind();
  const FrameInput rewound = clock.nextFrame(atMillisecond(900));
  EXPECT_EQ(std::pair(rewound.seconds, rewound.frame), std::pair(0.0, std::int64_t{0}));
}

TEST(PlaybackClock, SpeedScalesTimeAndItsDelta) {
  PlaybackClock clock;
  clock.setSpeed(4);
  clock.nextFrame(atMillisecond(0));
  const FrameInput input = clock.nextFrame(atMillisecond(250));
  EXPECT_EQ(input.seconds, 1);
  EXPECT_EQ(input.secondsSinceLastFrame, 1);
}

}  // namespace
}  // namespace mainimage::test
