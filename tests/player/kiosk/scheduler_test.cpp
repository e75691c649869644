#include "player/kiosk/scheduler/scheduler.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "player/kiosk/supervisor/state_file.h"
#include "player/session/playback_clock.h"

namespace mainimage::kiosk {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

/// A director with a make-believe renderer and clock. A shader's name says how it behaves.
class Simulation {
 public:
  explicit Simulation(const std::vector<std::string>& files, PlaylistSettings settings = {})
      : playlist{std::move(settings)} {
    for (const std::string& file : files) playlist.entries.push_back({{file}});
    boot({});
  }

  /// As after a power cut: only what had to be saved is left.
  void reboot() { boot(decodeState(disk_).memory); }

  void run(Duration span, Duration step = 1s) {
    for (const TimePoint end = now + span; now < end;) tick(step);
  }

  void tick(Duration step) {
    now += step;
    date += step;
    if (!std::exchange(isUp_, true)) scheduler->hear(report::Started{driver});
    if (showing.starts_with("crashes") || (!showing.empty() && isMachineFailing())) return crash();
    if (std::exchange(isFading_, false)) {
      scheduler->hear(report::Unloading{});
      if (leaving_ == "dies as it leaves") return crash();
      scheduler->hear(report::FadeFinished{});
    }
    if (loading_ && !finishLoading()) return;
    scheduler->advance(now, date);
    if (scheduler->takeUrgency()) disk_ = encodeState({scheduler->history().memory()});
    static_cast<void>(scheduler->takeNews());
    for (const RendererCommand& command : scheduler->takeCommands()) obey(command);
  }

  void crash() {
    ++crashes;
    scheduler->loseRenderer("crashed");
    forgetRenderer();
  }

  [[nodiscard]] const ShaderRecord& recordOf(const std::string& key) const {
    return scheduler->history().recordOf(key);
  }
  [[nodiscard]] std::vector<std::string> quarantined() const {
    std::vector<std::string> keys;
    for (const auto& [key, record] : scheduler->history().memory().records) {
      if (record.isQuarantined) keys.push_back(key);
    }
    return keys;
  }

  Playlist playlist;
  std::optional<Scheduler> scheduler;
  TimePoint now;
  LocalDate date = *parseDate("2030-01-07T12:00:00");  // A Monday.
  std::string driver = "1.0";
  FileStamps stamps;
  std::function<bool()> isMachineFailing = [] { return false; };
  std::string showing;  // Empty while it is dark or on standby.
  std::vector<std::string> history;
  TimePoint begunAt;
  int crashes = 0;

 private:
  void boot(ShaderHistory::Memory memory) {
    now = {};
    scheduler.emplace(
        std::move(memory), [this](const std::string& file) { return stamps[file]; }, 1);
    scheduler->setPlaylist(playlist, true);
    forgetRenderer();
  }

  void forgetRenderer() {
    isUp_ = isFading_ = false;
    loading_.reset();
    showing.clear();
  }

  bool finishLoading() {
    const std::string& file = loading_->file;
    scheduler->hear(report::FilesRead{});
    if (loading_->uniforms.contains("poison")) {
      crash();
      return false;
    }
    if (file.starts_with("endless") && scheduler->loadingTime() < 1min) return true;
    if (file.starts_with("endless")) {
      scheduler->loseRendererToLoading("too long");
      forgetRenderer();
      return false;
    }
    if (file.starts_with("kills compiler")) {
      crash();
      return false;
    }
    scheduler->hear(report::ShaderCount{file == "three" ? 3U : 1U});
    const bool isBroken = file.starts_with("broken") || stamps[file] == "broken";
    scheduler->hear(isBroken ? Report(report::Failed{"no"}) : report::Ready{});
    ready_ = keyOf(file, loading_->number);
    loading_.reset();
    return true;
  }

  void obey(const RendererCommand& command) {
    if (const auto* prepare = std::get_if<command::Preload>(&command)) {
      EXPECT_FALSE(loading_);
      loading_ = prepare->spec;
    } else if (const auto* begin = std::get_if<command::StartFade>(&command)) {
      leaving_ = std::exchange(showing, begin->isStandby ? "" : ready_);
      history.push_back(begin->isStandby ? "standby" : ready_);
      begunAt = now;
      isFading_ = true;
    } else if (!std::get<command::PlaybackState>(command).isOpen) {
      showing.clear();
    }
  }

  std::string disk_ = encodeState({});
  bool isUp_ = false;
  bool isFading_ = false;
  std::optional<ShaderSpec> loading_;
  std::string ready_;
  std::string leaving_;
};

TEST(Scheduler, PlaysInOrderAndSkipsWhatDoesNotCompile) {
  Simulation show({"a", "broken", "three"});
  show.playlist.entries[0].duration = 2min;
  show.scheduler->setPlaylist(show.playlist);
  show.run(5min + 30s);
  EXPECT_THAT(show.history, ElementsAre("a", "three", "three#2", "three#3", "a"));
}

TEST(Scheduler, ShufflesEachRoundAnewAndKnowsTheWayBack) {
  Simulation show({"a", "b", "c", "d", "e", "f"}, {.shuffles = true});
  show.run(1h);
  const std::vector<std::string> seen = show.history;
  EXPECT_EQ(std::set(seen.begin(), seen.begin() + 6).size(), 6);
  EXPECT_FALSE(std::equal(seen.begin(), seen.begin() + 6, seen.begin() + 6));
  EXPECT_EQ(std::ranges::adjacent_find(seen), seen.end());
  show.scheduler->previous();
  show.run(5s);
  EXPECT_EQ(show.showing, seen.end()[-2]);
}

TEST(Scheduler, ObeysHandsAndCommands) {
  Simulation show({"a", "b", "broken", "c", "d"});
  for (int i = 0; i < 30; ++i) {
    show.run(10s);
    show.scheduler->hear(report::Touched{});
  }
  EXPECT_EQ(show.showing, "a");
  show.run(35s);
  EXPECT_EQ(show.showing, "b");
  show.scheduler->setPaused(true);
  show.run(1h);
  show.scheduler->next();
  show.scheduler->next();
  show.run(1h);
  EXPECT_EQ(show.showing, "d");
  show.scheduler->goTo("2");
  show.run(5s);
  EXPECT_THAT(show.history, ElementsAre("a", "b", "d", "b"));
  EXPECT_THROW(show.scheduler->goTo("z"), InputError);
}

TEST(Scheduler, TakesUpEditsAndKeepsTheOldPictureAfterABadOne) {
  Simulation show({"a"});
  show.run(10min);
  for (const char* stamp : {"edited", "broken"}) {
    show.stamps["a"] = stamp;
    show.scheduler->checkFiles();
    show.run(10min);
    EXPECT_THAT(show.history, ElementsAre("a", "a"));
  }
  show.stamps["a"] = "mended";
  show.scheduler->checkFiles();
  show.run(5s);
  EXPECT_THAT(show.history, ElementsAre("a", "a", "a"));
  show.scheduler->setPlaylist({});
  show.run(5s);
  EXPECT_EQ(show.history.back(), "standby");
}

class Culprit : public testing::TestWithParam<const char*> {};

TEST_P(Culprit, IsQuarantinedAloneAndAcrossRebootsUntilItChanges) {
  const std::string culprit = GetParam();
  Simulation show({"a", culprit, "b"});
  show.run(30min);
  EXPECT_THAT(show.quarantined(), ElementsAre(culprit));
  EXPECT_LE(show.crashes, ShaderHistory::kStrikesForQuarantine + 1);
  EXPECT_EQ(show.recordOf("a").faults + show.recordOf("b").faults, 0);

  show.crashes = 0;
  show.reboot();
  show.scheduler->checkFiles();
  show.run(30min);
  EXPECT_THAT(show.quarantined(), ElementsAre(culprit));
  EXPECT_EQ(show.crashes, 0);
  show.stamps[culprit] = "edited";
  show.scheduler->checkFiles();
  EXPECT_THAT(show.quarantined(), ElementsAre());
}

INSTANTIATE_TEST_SUITE_P(, Culprit, testing::Values("crashes", "kills compiler", "endless"),
                         [](const auto& tested) { return std::string(tested.param, 5); });

TEST(Scheduler, EndsARebootLoop) {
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

TEST(Scheduler, BlamesNobodyForAPowerCutEachNight) {
  Simulation show({"a", "b", "c"});
  for (int night = 0; night < 20; ++night) {
    show.run(5min + night * 7s);
    show.reboot();
    for (const char* key : {"a", "b", "c"}) EXPECT_EQ(show.recordOf(key).faults, 0);
  }
}

TEST(Scheduler, QuarantinesNothingForAFaultThatHitsAllAlike) {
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

TEST(Scheduler, ShowsTheBuiltInShaderMostOfTheTimeWhileALargeShowFails) {
  std::vector<std::string> files(200);
  for (std::size_t i = 0; i < files.size(); ++i) files[i] = std::to_string(i);
  Simulation show(files);
  show.isMachineFailing = [] { return true; };
  show.run(1h);
  EXPECT_LT(show.crashes, 25);
  EXPECT_GE(std::ranges::count(show.history, "standby"), show.crashes - 1);
}

TEST(Scheduler, GoesOnWithinTenSecondsOfEachOfSeveralBadNeighbours) {
  Simulation show({"crashes 1", "crashes 2", "crashes 3", "crashes 4", "crashes 5", "crashes 6", "good"});
  TimePoint lastShown;
  while (show.showing != "good") {
    show.tick(100ms);
    if (!show.showing.empty()) lastShown = show.now;
    ASSERT_LT(show.now - lastShown, 10s);
  }
  EXPECT_EQ(show.crashes, 6);
}

TEST(Scheduler, DoesNotLetATimerSwitchWearAwayAShowThatOutlastsTheDay) {
  Simulation show({"a", "b", "c", "d", "e", "f"});
  for (int day = 0; day < 20; ++day) {
    show.run(150s);
    show.reboot();
    ASSERT_THAT(show.quarantined(), ElementsAre());
  }
}

TEST(Scheduler, BlamesAUniformRatherThanItsShader) {
  Simulation show({"a", "b"});
  show.scheduler->keepUniform("b", "poison", {1});
  show.run(10min);
  EXPECT_EQ(show.crashes, 1);
  show.playlist.entries[1].spec.uniforms["poison"] = {1};
  show.playlist.entries.push_back({{"c"}});
  show.scheduler->setPlaylist(show.playlist);
  show.run(30min);
  show.reboot();
  show.scheduler->checkFiles();
  EXPECT_THAT(show.quarantined(), ElementsAre("b"));
  show.playlist.entries[1].spec.uniforms.clear();
  show.scheduler->setPlaylist(show.playlist);
  show.scheduler->checkFiles();
  EXPECT_THAT(show.quarantined(), ElementsAre());
}

TEST(Scheduler, SparesTheSuccessorOfAShaderThatDiesAsItLeaves) {
  Simulation show({"dies as it leaves", "a", "b"});
  show.run(1h);
  EXPECT_GT(show.crashes, 3);
  EXPECT_EQ(show.recordOf("a").faults + show.recordOf("b").faults, 0);
}

TEST(Scheduler, UndoesWhatAVisitorHasPressed) {
  Simulation show({"a", "b"});
  show.scheduler->setMuted(true);
  for (const PlayerCommand command : {PlayerCommand::Pause, PlayerCommand::Mute})
    show.scheduler->hear(report::Pressed{command});
  show.run(4min);
  EXPECT_THAT(show.history, ElementsAre("a"));
  EXPECT_FALSE(show.scheduler->playback().isMuted);
  show.run(150s);
  EXPECT_THAT(show.history, ElementsAre("a", "b"));
  EXPECT_TRUE(show.scheduler->playback().isMuted);
}

TEST(Scheduler, NoticesAFadeThatNeverEnds) {
  Simulation show({"a"});
  while (show.history.empty()) show.tick(1s);
  EXPECT_FALSE(show.scheduler->isOutOfStep());
  show.scheduler->advance(show.now + 1min, show.date);
  EXPECT_TRUE(show.scheduler->isOutOfStep());
}

TEST(Scheduler, KeepsHalfOfAProvenShowOnAFlakyMachine) {
  Simulation show({"a", "b", "c", "d"});
  show.run(5min);
  std::mt19937 random(8);
  show.isMachineFailing = [&] { return random() % 12 == 0; };
  show.run(48h, 5s);
  EXPECT_LE(show.quarantined().size(), 2);
}

TEST(Scheduler, SkipsAShaderThatDecaysAtOnceAndRestartsOneThatLasted) {
  Simulation show({"a"});
  show.run(30s);
  show.scheduler->hear(report::BlankedByNan{});
  show.run(5s);
  show.scheduler->hear(report::BlankedByNan{});
  show.run(5s);
  EXPECT_THAT(show.history, ElementsAre("a", "a", "standby"));
}

TEST(NinetyDays, ALoneShaderNeverSeesTimeMoveInSteps) {
  Simulation show({"a"});
  Duration longest{};
  while (show.now < TimePoint(90 * 24h)) {
    show.tick(1min);
    longest = std::max(longest, show.now - show.begunAt);
  }
  const auto iTime = static_cast<float>(toSeconds(longest));
  EXPECT_LT(std::nextafter(iTime, INFINITY) - iTime, 0.001);
  EXPECT_NEAR(static_cast<double>(show.history.size()), 90 * 6, 10) << "and it is not restarted needlessly";
}

TEST(NinetyDays, AShowKeepsItsHoursThroughCrashesAndChangesOfTheClock) {
  PlaylistSettings settings{.shuffles = true, .duration = 20min};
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
  UptimeClock clock;
  TimePoint steady;
  clock.read(steady);
  for (int second = 0; second < 90 * 86400; ++second) clock.read(steady += 1s);
  PlaybackClock playback;
  playback.nextFrame(clock.read(steady));
  EXPECT_EQ(clock.read(steady += 1ns), TimePoint(90 * 24h + 1ns));
  EXPECT_NEAR(playback.nextFrame(clock.read(steady += 8h)).seconds, 1, 1e-6);
}

}  // namespace
}  // namespace mainimage::kiosk
