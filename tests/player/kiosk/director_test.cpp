#include "player/kiosk/direction/director.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "player/kiosk/supervisor/state_file.h"
#include "player/playback.h"

namespace mainimage::kiosk {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

/// A director with a make-believe renderer and clock. A shader's name says how it behaves.
class Simulation {
 public:
  explicit Simulation(const std::vector<std::string>& files, ShowSettings settings = {})
      : playlist{std::move(settings)} {
    for (const std::string& file : files) playlist.entries.push_back({{file}});
    boot({});
  }

  /// As after a power cut: only what had to be saved is left.
  void reboot() { boot(decodeState(disk_).memory); }

  void run(Duration span, Duration step = 1s) {
    for (const Moment end = now + span; now < end;) tick(step);
  }

  void tick(Duration step) {
    now += step;
    date += step;
    if (!std::exchange(isUp_, true)) director->hear(report::Hello{driver});
    if (showing.starts_with("crashes") || (!showing.empty() && isMachineFailing())) return crash();
    if (std::exchange(isFading_, false)) {
      director->hear(report::Clearing{});
      if (leaving_ == "dies as it leaves") return crash();
      director->hear(report::Arrived{});
    }
    if (loading_ && !finishLoading()) return;
    director->advance(now, date);
    if (director->takeUrgency()) disk_ = encodeState({director->ledger().memory()});
    static_cast<void>(director->takeNews());
    for (const Order& order : director->takeOrders()) obey(order);
  }

  void crash() {
    ++crashes;
    director->loseRenderer("crashed");
    forgetRenderer();
  }

  [[nodiscard]] const Record& recordOf(const std::string& key) const {
    return director->ledger().recordOf(key);
  }
  [[nodiscard]] std::vector<std::string> quarantined() const {
    std::vector<std::string> keys;
    for (const auto& [key, record] : director->ledger().memory().records) {
      if (record.isQuarantined) keys.push_back(key);
    }
    return keys;
  }

  Playlist playlist;
  std::optional<Director> director;
  Moment now;
  LocalDate date = *parseDate("2030-01-07T12:00:00");  // A Monday.
  std::string driver = "1.0";
  Stamps stamps;
  std::function<bool()> isMachineFailing = [] { return false; };
  std::string showing;  // Empty while it is dark or on standby.
  std::vector<std::string> history;
  Moment begunAt;
  int crashes = 0;

 private:
  void boot(Ledger::Memory memory) {
    now = {};
    director.emplace(
        std::move(memory), [this](const std::string& file) { return stamps[file]; }, 1);
    director->setPlaylist(playlist, true);
    forgetRenderer();
  }

  void forgetRenderer() {
    isUp_ = isFading_ = false;
    loading_.reset();
    showing.clear();
  }

  bool finishLoading() {
    const std::string& file = loading_->file;
    director->hear(report::Imported{});
    if (loading_->uniforms.contains("poison")) {
      crash();
      return false;
    }
    if (file.starts_with("endless") && director->loadingTime() < 1min) return true;
    if (file.starts_with("endless")) {
      director->loseRendererToLoading("too long");
      forgetRenderer();
      return false;
    }
    if (file.starts_with("kills compiler")) {
      crash();
      return false;
    }
    director->hear(report::Counted{file == "three" ? 3U : 1U});
    const bool isBroken = file.starts_with("broken") || stamps[file] == "broken";
    director->hear(isBroken ? Report(report::Failed{"no"}) : report::Ready{});
    ready_ = keyOf(file, loading_->number);
    loading_.reset();
    return true;
  }

  void obey(const Order& order) {
    if (const auto* prepare = std::get_if<order::Prepare>(&order)) {
      EXPECT_FALSE(loading_);
      loading_ = prepare->cue;
    } else if (const auto* begin = std::get_if<order::Begin>(&order)) {
      leaving_ = std::exchange(showing, begin->isStandby ? "" : ready_);
      history.push_back(begin->isStandby ? "standby" : ready_);
      begunAt = now;
      isFading_ = true;
    } else if (!std::get<order::Manner>(order).isOpen) {
      showing.clear();
    }
  }

  std::string disk_ = encodeState({});
  bool isUp_ = false;
  bool isFading_ = false;
  std::optional<Cue> loading_;
  std::string ready_;
  std::string leaving_;
};

TEST(Director, PlaysInOrderAndSkipsWhatDoesNotCompile) {
  Simulation show({"a", "broken", "three"});
  show.playlist.entries[0].duration = 2min;
  show.director->setPlaylist(show.playlist);
  show.run(5min + 30s);
  EXPECT_THAT(show.history, ElementsAre("a", "three", "three#2", "three#3", "a"));
}

TEST(Director, ShufflesEachRoundAnewAndKnowsTheWayBack) {
  Simulation show({"a", "b", "c", "d", "e", "f"}, {.shuffles = true});
  show.run(1h);
  const std::vector<std::string> seen = show.history;
  EXPECT_EQ(std::set(seen.begin(), seen.begin() + 6).size(), 6);
  EXPECT_FALSE(std::equal(seen.begin(), seen.begin() + 6, seen.begin() + 6));
  EXPECT_EQ(std::ranges::adjacent_find(seen), seen.end());
  show.director->previous();
  show.run(5s);
  EXPECT_EQ(show.showing, seen.end()[-2]);
}

TEST(Director, ObeysHandsAndCommands) {
  Simulation show({"a", "b", "broken", "c", "d"});
  for (int i = 0; i < 30; ++i) {
    show.run(10s);
    show.director->hear(report::Touched{});
  }
  EXPECT_EQ(show.showing, "a");
  show.run(35s);
  EXPECT_EQ(show.showing, "b");
  show.director->setPaused(true);
  show.run(1h);
  show.director->next();
  show.director->next();
  show.run(1h);
  EXPECT_EQ(show.showing, "d");
  show.director->goTo("2");
  show.run(5s);
  EXPECT_THAT(show.history, ElementsAre("a", "b", "d", "b"));
  EXPECT_THROW(show.director->goTo("z"), InputError);
}

TEST(Director, TakesUpEditsAndKeepsTheOldPictureAfterABadOne) {
  Simulation show({"a"});
  show.run(10min);
  for (const char* stamp : {"edited", "broken"}) {
    show.stamps["a"] = stamp;
    show.director->checkFiles();
    show.run(10min);
    EXPECT_THAT(show.history, ElementsAre("a", "a"));
  }
  show.stamps["a"] = "mended";
  show.director->checkFiles();
  show.run(5s);
  EXPECT_THAT(show.history, ElementsAre("a", "a", "a"));
  show.director->setPlaylist({});
  show.run(5s);
  EXPECT_EQ(show.history.back(), "standby");
}

class Culprit : public testing::TestWithParam<const char*> {};

TEST_P(Culprit, IsQuarantinedAloneAndAcrossRebootsUntilItChanges) {
  const std::string culprit = GetParam();
  Simulation show({"a", culprit, "b"});
  show.run(30min);
  EXPECT_THAT(show.quarantined(), ElementsAre(culprit));
  EXPECT_LE(show.crashes, Ledger::kStrikesForQuarantine + 1);
  EXPECT_EQ(show.recordOf("a").faults + show.recordOf("b").faults, 0);

  show.crashes = 0;
  show.reboot();
  show.director->checkFiles();
  show.run(30min);
  EXPECT_THAT(show.quarantined(), ElementsAre(culprit));
  EXPECT_EQ(show.crashes, 0);
  show.stamps[culprit] = "edited";
  show.director->checkFiles();
  EXPECT_THAT(show.quarantined(), ElementsAre());
}

INSTANTIATE_TEST_SUITE_P(, Culprit, testing::Values("crashes", "kills compiler", "endless"),
                         [](const auto& tested) { return std::string(tested.param, 5); });

TEST(Director, EndsARebootLoop) {
  Simulation show({"locks the machine", "a"});
  int reboots = 0;
  for (int second = 0; second < 3600; ++second) {
    show.tick(1s);
    if (show.showing != "locks the machine" || show.now - show.begunAt < 40s) continue;
    ++reboots;
    show.reboot();
  }
  EXPECT_THAT(show.quarantined(), ElementsAre("locks the machine"));
  EXPECT_LE(reboots, 6);
  show.driver = "1.1";
  show.reboot();
  show.tick(1s);
  EXPECT_THAT(show.quarantined(), ElementsAre());
}

TEST(Director, BlamesNobodyForAPowerCutEachNight) {
  Simulation show({"a", "b", "c"});
  for (int night = 0; night < 20; ++night) {
    show.run(5min + night * 7s);
    show.reboot();
    for (const char* key : {"a", "b", "c"}) EXPECT_EQ(show.recordOf(key).faults, 0);
  }
}

TEST(Director, QuarantinesNothingForAFaultThatHitsAllAlike) {
  for (const std::vector<std::string>& files : {std::vector<std::string>{"a"}, {"a", "b", "c", "d"}}) {
    Simulation show(files);
    show.isMachineFailing = [] { return true; };
    show.run(6h);
    EXPECT_THAT(show.quarantined(), ElementsAre());
    EXPECT_LT(show.crashes, 40 * files.size()) << "the shaders rest in between";
    EXPECT_THAT(show.history, testing::Contains("standby"));
    show.isMachineFailing = [] { return false; };
    show.run(20min);
    for (const std::string& file : files) EXPECT_EQ(show.recordOf(file).faults, 0);
  }
}

TEST(Director, ShowsTheBuiltInShaderMostOfTheTimeWhileALargeShowFails) {
  std::vector<std::string> files(200);
  for (std::size_t i = 0; i < files.size(); ++i) files[i] = std::to_string(i);
  Simulation show(files);
  show.isMachineFailing = [] { return true; };
  show.run(1h);
  EXPECT_LT(show.crashes, 25);
  EXPECT_GE(std::ranges::count(show.history, "standby"), show.crashes - 1);
}

TEST(Director, GoesOnWithinTenSecondsOfEachOfSeveralBadNeighbours) {
  Simulation show({"crashes 1", "crashes 2", "crashes 3", "crashes 4", "crashes 5", "crashes 6", "good"});
  Moment lastShown;
  while (show.showing != "good") {
    show.tick(100ms);
    if (!show.showing.empty()) lastShown = show.now;
    ASSERT_LT(show.now - lastShown, 10s);
  }
  EXPECT_EQ(show.crashes, 6);
}

TEST(Director, DoesNotLetATimerSwitchWearAwayAShowThatOutlastsTheDay) {
  Simulation show({"a", "b", "c", "d", "e", "f"});
  for (int day = 0; day < 20; ++day) {
    show.run(150s);
    show.reboot();
    ASSERT_THAT(show.quarantined(), ElementsAre());
  }
}

TEST(Director, BlamesAUniformRatherThanItsShader) {
  Simulation show({"a", "b"});
  show.director->keepUniform("b", "poison", {1});
  show.run(10min);
  EXPECT_EQ(show.crashes, 1);
  show.playlist.entries[1].cue.uniforms["poison"] = {1};
  show.playlist.entries.push_back({{"c"}});
  show.director->setPlaylist(show.playlist);
  show.run(30min);
  show.reboot();
  show.director->checkFiles();
  EXPECT_THAT(show.quarantined(), ElementsAre("b"));
  show.playlist.entries[1].cue.uniforms.clear();
  show.director->setPlaylist(show.playlist);
  show.director->checkFiles();
  EXPECT_THAT(show.quarantined(), ElementsAre());
}

TEST(Director, SparesTheSuccessorOfAShaderThatDiesAsItLeaves) {
  Simulation show({"dies as it leaves", "a", "b"});
  show.run(1h);
  EXPECT_GT(show.crashes, 3);
  EXPECT_EQ(show.recordOf("a").faults + show.recordOf("b").faults, 0);
}

TEST(Director, UndoesWhatAVisitorHasPressed) {
  Simulation show({"a", "b"});
  show.director->setMuted(true);
  for (const PlayerCommand command : {PlayerCommand::Pause, PlayerCommand::Mute})
    show.director->hear(report::Pressed{command});
  show.run(4min);
  EXPECT_THAT(show.history, ElementsAre("a"));
  EXPECT_FALSE(show.director->manner().isMuted);
  show.run(150s);
  EXPECT_THAT(show.history, ElementsAre("a", "b"));
  EXPECT_TRUE(show.director->manner().isMuted);
}

TEST(Director, NoticesAFadeThatNeverEnds) {
  Simulation show({"a"});
  while (show.history.empty()) show.tick(1s);
  EXPECT_FALSE(show.director->isOutOfStep());
  show.director->advance(show.now + 1min, show.date);
  EXPECT_TRUE(show.director->isOutOfStep());
}

TEST(Director, KeepsHalfOfAProvenShowOnAFlakyMachine) {
  Simulation show({"a", "b", "c", "d"});
  show.run(5min);
  std::mt19937 random(8);
  show.isMachineFailing = [&] { return random() % 12 == 0; };
  show.run(48h, 5s);
  EXPECT_LE(show.quarantined().size(), 2);
}

TEST(Director, SkipsAShaderThatDecaysAtOnceAndRestartsOneThatLasted) {
  Simulation show({"a"});
  show.run(30s);
  show.director->hear(report::Decayed{});
  show.run(5s);
  show.director->hear(report::Decayed{});
  show.run(5s);
  EXPECT_THAT(show.history, ElementsAre("a", "a", "standby"));
}

TEST(NinetyDays, ALoneShaderNeverSeesTimeMoveInSteps) {
  Simulation show({"a"});
  Duration longest{};
  while (show.now < Moment(90 * 24h)) {
    show.tick(1min);
    longest = std::max(longest, show.now - show.begunAt);
  }
  const auto iTime = static_cast<float>(toSeconds(longest));
  EXPECT_LT(std::nextafter(iTime, INFINITY) - iTime, 0.001);
  EXPECT_NEAR(static_cast<double>(show.history.size()), 90 * 6, 10) << "and it is not restarted needlessly";
}

TEST(NinetyDays, AShowKeepsItsHoursThroughCrashesAndChangesOfTheClock) {
  ShowSettings settings{.shuffles = true, .duration = 20min};
  settings.hours.spans = {*parseOpeningSpan("Tue-Sun 09:00-18:00")};
  Simulation show({"a", "b", "c", "crashes", "broken", "three"}, settings);
  std::mt19937 random(8);
  int wrongTicks = 0;
  for (int minute = 0; minute < 90 * 24 * 60; ++minute) {
    if (random() % 5000 == 0) show.date += std::chrono::hours(random() % 49) - 24h;
    if (random() % 5000 == 0) show.crash();
    show.tick(1min);
    wrongTicks = show.showing.empty() == settings.hours.isOpenAt(show.date) ? wrongTicks + 1 : 0;
    ASSERT_LE(wrongTicks, 5) << minute;
  }
  EXPECT_THAT(show.quarantined(), ElementsAre("crashes"));
  const double fairShare = 90 * 6 / 7.0 * 9 * 3 / 6;
  for (const char* key : {"a", "b", "c", "three", "three#2", "three#3"})
    EXPECT_NEAR(static_cast<double>(std::ranges::count(show.history, key)), fairShare, fairShare / 8) << key;
}

TEST(NinetyDays, TheClockStaysExactAndIgnoresSuspends) {
  ShowClock clock;
  Moment steady;
  clock.read(steady);
  for (int second = 0; second < 90 * 86400; ++second) clock.read(steady += 1s);
  Playback playback;
  playback.nextFrame(clock.read(steady));
  EXPECT_EQ(clock.read(steady += 1ns), Moment(90 * 24h + 1ns));
  EXPECT_NEAR(playback.nextFrame(clock.read(steady += 8h)).seconds, 1, 1e-6);
}

}  // namespace
}  // namespace mainimage::kiosk
