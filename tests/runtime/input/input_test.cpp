#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "runtime/input/frame_input.h"

namespace mainimage::test {
namespace {

using testing::ElementsAre;

TEST(Mouse, GoesThroughShadertoysStates) {
  Mouse mouse;
  EXPECT_FALSE(mouse.nextFrame().hasHovered);
  mouse.move({5, 6});
  EXPECT_FALSE(mouse.hasPendingChange());
  EXPECT_EQ(mouse.nextFrame(), (MouseInput{{0, 0, 0, 0}, {5, 6}, true}));
  EXPECT_FALSE(std::signbit(mouse.nextFrame().iMouse[2]));
  mouse.press({10, 20});
  mouse.move({11, 21});
  EXPECT_THAT(mouse.nextFrame().iMouse, ElementsAre(11, 21, 10, 20));
  EXPECT_THAT(mouse.nextFrame().iMouse, ElementsAre(11, 21, 10, -20));
  mouse.release();
  mouse.move({90, 90});
  EXPECT_TRUE(mouse.hasPendingChange());
  EXPECT_THAT(mouse.nextFrame().iMouse, ElementsAre(11, 21, -10, -20));
}

TEST(Mouse, AClickBetweenTwoFramesShowsInW) {
  Mouse mouse;
  mouse.press({10, 20});
  mouse.release();
  EXPECT_THAT(mouse.nextFrame().iMouse, ElementsAre(10, 20, -10, 20));
  EXPECT_THAT(mouse.nextFrame().iMouse, ElementsAre(10, 20, -10, -20));
}

TEST(Mouse, EveryPressGetsOneFrameInItsOrder) {
  std::mt19937 random(7);
  Mouse mouse;
  double pressed = 0;
  double seen = 0;
  for (int i = 0; i < 5000 || mouse.hasPendingChange(); ++i) {
    const auto action = i < 5000 ? random() % 4 : 3;
    if (action == 0) mouse.press({1, ++pressed});
    if (action == 1) mouse.release();
    if (action == 2) mouse.move({3, 4});
    if (const double w = action == 3 ? mouse.nextFrame().iMouse[3] : 0; w > 0) {
      ASSERT_EQ(w, ++seen);
    }
  }
  EXPECT_EQ(seen, pressed);
}

TEST(Keyboard, HasShadertoysThreeRows) {
  Keyboard keyboard;
  const auto nextRows = [&] {
    const KeyboardInput input = keyboard.nextFrame();
    return std::array<bool, 3>{input.held[65], input.pressed[65], input.toggled[65]};
  };
  keyboard.press(65);
  EXPECT_THAT(nextRows(), ElementsAre(true, true, true));
  keyboard.press(65);
  EXPECT_THAT(nextRows(), ElementsAre(true, false, true)) << "auto-repeat";
  keyboard.release(65);
  EXPECT_THAT(nextRows(), ElementsAre(false, false, true));
  keyboard.press(65);
  keyboard.release(65);
  EXPECT_THAT(nextRows(), ElementsAre(false, false, false)) << "a tap between two frames";
}

TEST(Date, CountsMonthsFromZeroAndRollsOver) {
  const LocalDate eve = *parseDate("2020-12-31T23:59:59");
  EXPECT_THAT(shadertoyDate(eve + LocalDate::duration(0.25)), ElementsAre(2020, 11, 31, 86399.25));
  EXPECT_THAT(shadertoyDate(eve + LocalDate::duration(0.9999)), ElementsAre(2021, 0, 1, 0));
  EXPECT_THAT(shadertoyDate(*parseDate("2024-02-29")), ElementsAre(2024, 1, 29, 0));
}

TEST(Date, RefusesInvalidDates) {
  for (const char* text :
       {"", "2023-02-29", "2020-13-01", "2020-01-01T25:00:00", "2020-01-01 12:00", "today"})
    EXPECT_FALSE(parseDate(text).has_value()) << text;
}

TEST(Date, IsLocal) {
  const std::time_t time = 1'600'000'000;
  const std::tm fields = *std::localtime(&time);
  const auto date = shadertoyDate(
      localDateOf(std::chrono::system_clock::from_time_t(time) + std::chrono::milliseconds(500)));
  EXPECT_THAT(date, ElementsAre(2020, 8, fields.tm_mday, fields.tm_hour * 3600 + fields.tm_min * 60 + 40.5));
}

}  // namespace
}  // namespace mainimage::test
