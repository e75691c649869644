#include "player/session/commands.h"

#include <gmock/gmock.h>

#include "compat/os/files.h"
#include "player/devices/desktop.h"
#include "player/devices/window.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

TEST(Commands, EachHasUniqueKeysAndSingleKeysYieldToShaders) {
  for (const CommandEntry& entry : keyedCommands()) {
    const Uint16 modifier = entry.modifier == KMOD_CTRL ? KMOD_RCTRL : KMOD_LALT;
    EXPECT_EQ(commandFor({.sym = entry.shortcutKey, .mod = modifier}, false, true), entry.command)
        << entry.name;
    if (entry.singleKey == 0) continue;
    EXPECT_EQ(commandFor({.sym = entry.singleKey, .mod = KMOD_NUM}, false, false), entry.command)
        << entry.name;
    EXPECT_EQ(commandFor({.sym = entry.singleKey}, false, true), std::nullopt) << entry.name;
  }
}

TEST(Commands, F1AndF11AreAliases) {
  EXPECT_EQ(commandFor({.sym = SDLK_F1}, false, false), PlayerCommand::Help);
  EXPECT_EQ(commandFor({.sym = SDLK_F11}, false, false), PlayerCommand::Fullscreen);
}

TEST(Commands, OnlySomeRepeat) {
  EXPECT_EQ(commandFor({.sym = SDLK_SPACE}, true, false), std::nullopt);
  EXPECT_EQ(commandFor({.sym = SDLK_PERIOD}, true, false), PlayerCommand::Step);
}

TEST(Commands, TheManualListsThemAll) {
  const std::string manual = readFile(projectFile("docs/guides/player.md"));
  for (const CommandEntry& entry : keyedCommands())
    EXPECT_THAT(manual, testing::HasSubstr(keysOf(entry.command, true)));
}

TEST(KeyCodes, GoByPositionOnLayoutsThatAreNotLatin) {
  const SDL_Keysym cyrillicEm = {SDL_SCANCODE_V, 0x43C, KMOD_LCTRL};
  EXPECT_EQ(browserKeyCode(cyrillicEm), 'V');
  EXPECT_EQ(commandFor(cyrillicEm, false, false), PlayerCommand::Paste);
  EXPECT_EQ(browserKeyCode({SDL_SCANCODE_Q, SDLK_a}), 'A') << "AZERTY";
  EXPECT_EQ(browserKeyCode({SDL_SCANCODE_1, SDLK_AMPERSAND}), '1');
  EXPECT_EQ(browserKeyCode({SDL_SCANCODE_F1, SDLK_F1}), 112);
  EXPECT_EQ(browserKeyCode({SDL_SCANCODE_VOLUMEUP, SDLK_VOLUMEUP}), std::nullopt);
}

TEST(ToPixel, CountsWholePixelsFromTheBottomOnAnyDisplay) {
  EXPECT_EQ(toPixel({0, 0}, {200, 100}, {200, 100}), (Point{0, 100}));
  EXPECT_EQ(toPixel({30, 20}, {200, 100}, {400, 200}), (Point{60, 160}));
  EXPECT_EQ(toPixel({31, 21}, {200, 100}, {300, 150}), (Point{46, 118}));
  EXPECT_EQ(toPixel({-1, 101}, {200, 100}, {300, 150}), (Point{-2, -2}));
}

}  // namespace
}  // namespace mainimage::test
