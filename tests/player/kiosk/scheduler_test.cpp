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

/// A scheduler with a fake renderer and clock. A shader's name says how it behaves.
class Simulation {
 public:
  explicit Simulation(const std::vector<std::string>& files, PlaylistSettings settings = {})
      : playlist{std::move(settings)} {
    for (const std::string& file : files) playlist.entries.push_back({{file}});
    boot({});
  }

  /// As after a power cut: only what had to be saved is left.
  void reboot() { boot(decodeState(disk_).history); }

  void run(Duration span, Duration step = 1s) {
    for (const TimePoint end = now + span; now < end;) tick(step);
  }

  void tick(Duration step) {
    now += step;
    date += step;
    if (!std::exchange(isUp_, true)) scheduler->handle(report::Started{driver});
    if (showing.starts_with("crashes") || (!showing.empty() && isMachineFailing())) return crash();
    if (std::exchange(isFading_, false)) {
      if (outgoing_ == "unload crashes") return crash();
      scheduler->handle(report::FadeFinished{});
    }
    if (loading_ && !finishLoading()) return;
    scheduler->advance(now, date);
    if (scheduler->history().takeNeedsSave()) disk_ = encodeState({scheduler->history().saved()});
    static_cast<void>(scheduler->takeLogLines());
    for (const RendererCommand& command : scheduler->takeCommands()) execute(command);
  }

  void crash() {
    ++crashes;
    scheduler->onRendererFailed("crashed");
    forgetRenderer();
  }

  [[nodiscard]] const ShaderRecord& recordOf(const std::string& key) const {
    return scheduler->history().recordOf(key);
  }
  [[nodiscard]] std::vector<std::string> quarantined() const {
    std::vector<std::string> keys;
    for (const auto& [key, record] : scheduler->history().saved().records) {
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
  TimePoint startedAt;
  int crashes = 0;

 private:
  void boot(ShaderHistory::Saved saved) {
    now = {};
    scheduler.emplace(
        ShaderHistory(std::move(saved), [this](const std::string& file) { return stamps[file]; }), 1);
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
    scheduler->handle(report::FilesRead{});
    if (loading_->uniforms.contains("poison")) {
      crash();
      return false;
    }
    if (file.starts_with("endless") && scheduler->loadingTime() < 1min) return true;
    if (file.starts_with("endless")) {
      scheduler->onLoadTimedOut("too long");
      forgetRenderer();
      return false;
    }
    if (file.starts_with("kills compiler")) {
      crash();
      return false;
    }
    scheduler->handle(report::ShaderCount{file == "three" ? 3U : 1U});
    const bool isBroken = file.starts_with("broken") || stamps[file] == "broken";
    scheduler->handle(isBroken ? Report(report::LoadFailed{"no"}) : report::Ready{});
    ready_ = shaderKey(file, loading_->number);
    loading_.reset();
    return true;
  }

  void execute(const RendererCommand& command) {
    if (const auto* preload = std::get_if<command::Preload>(&command)) {
      EXPECT_FALSE(loading_);
      loading_ = preload->spec;
    } else if (const auto* begin = std::get_if<command::StartFade>(&command)) {
      outgoing_ = std::exchange(showing, begin->isStandby ? "" : ready_);
      history.push_back(begin->isStandby ? "standby" : ready_);
      startedAt = now;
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
  std::string outgoing_;
};

TEST(Scheduler, PlaysInOrderAndSkipsWhatDoesNotCompile) {
  Simulation kiosk({"a", "broken", "three"});
  kiosk.playlist.entries[0].duration = 2min;
  kiosk.scheduler->setPlaylist(kiosk.playlist);
  kiosk.run(5min + 30s);
  EXPECT_THAT(kiosk.history, ElementsAre("a", "three", "three#2", "three#3", "a"));
}

TEST(Scheduler, ReshufflesEachRoundAndCanGoBack) {
  Simulation kiosk({"a", "b", "c", "d", "e", "f"}, {.shuffles = true});
  kiosk.run(1h);
  const std::vector<std::string> seen = kiosk.history;
  EXPECT_EQ(std::set(seen.begin(), seen.begin() + 6).size(), 6);
  EXPECT_FALSE(std::equal(seen.begin(), seen.begin() + 6, seen.begin() + 6));
  EXPECT_EQ(std::ranges::adjacent_find(seen), seen.end());
  kiosk.scheduler->previous();
  kiosk.run(5s);
  EXPECT_EQ(kiosk.showing, seen.end()[-2]);
}

TEST(Scheduler, ObeysTouchesAndCommands) {
  Simulation kiosk({"a", "b", "broken", "c", "d"});
  for (int i = 0; i < 30; ++i) {
    kiosk.run(10s);
    kiosk.scheduler->handle(report::Touched{});
  }
  EXPECT_EQ(kiosk.showing, "a");
  kiosk.run(35s);
  EXPECT_EQ(kiosk.showing, "b");
  kiosk.scheduler->setPaused(true);
  kiosk.run(1h);
  kiosk.scheduler->next();
  kiosk.scheduler->next();
  kiosk.run(1h);
  EXPECT_EQ(kiosk.showing, "d");
  EXPECT_TRUE(kiosk.scheduler->goTo("2"));
  kiosk.run(5s);
  EXPECT_THAT(kiosk.history, ElementsAre("a", "b", "d", "b"));
  EXPECT_FALSE(kiosk.scheduler->goTo("z"));
}

TEST(Scheduler, FindsAShaderByItsOwnTitleAfterNamesAndNumbers) {
  Simulation kiosk({"a", "b", "three"});
  kiosk.scheduler->setCredits({{"a", {{"2"}}}, {"three", {{"b"}, {"Open Sea "}, {"2048"}}}});
  for (const auto& [name, key] :
       {std::pair{"open sea", "three#2"}, {"2", "b"}, {"2048", "three#3"}, {"b", "b"}}) {
    EXPECT_TRUE(kiosk.scheduler->goTo(name));
    kiosk.run(5s);
    EXPECT_EQ(kiosk.showing, key) << name;
  }
}

TEST(Scheduler, ReloadsEditsAndKeepsTheOldCodeAfterABrokenOne) {
  Simulation kiosk({"a"});
  kiosk.run(10min);
  for (const char* stamp : {"edited", "broken"}) {
    kiosk.stamps["a"] = stamp;
    kiosk.scheduler->checkFiles();
    kiosk.run(10min);
    EXPECT_THAT(kiosk.history, ElementsAre("a", "a"));
  }
  kiosk.stamps["a"] = "fixed";
  kiosk.scheduler->checkFiles();
  kiosk.run(5s);
  EXPECT_THAT(kiosk.history, ElementsAre("a", "a", "a"));
  kiosk.scheduler->setPlaylist({});
  kiosk.run(5s);
  EXPECT_EQ(kiosk.history.back(), "standby");
}

class Culprit : public testing::TestWithParam<const char*> {};

TEST_P(Culprit, IsQuarantinedAloneAndAcrossRebootsUntilItChanges) {
  const std::string culprit = GetParam();
  Simulation kiosk({"a", culprit, "b"});
  kiosk.run(30min);
  EXPECT_THAT(kiosk.quarantined(), ElementsAre(culprit));
  EXPECT_LE(kiosk.crashes, ShaderHistory::kStrikesForQuarantine + 1);
  EXPECT_EQ(kiosk.recordOf("a").faults + kiosk.recordOf("b").faults, 0);

  kiosk.crashes = 0;
  kiosk.reboot();
  kiosk.scheduler->checkFiles();
  kiosk.run(30min);
  EXPECT_THAT(kiosk.quarantined(), ElementsAre(culprit));
  EXPECT_EQ(kiosk.crashes, 0);
  kiosk.stamps[culprit] = "edited";
  kiosk.scheduler->checkFiles();
  EXPECT_THAT(kiosk.quarantined(), ElementsAre());
}

INSTANTIATE_TEST_SUITE_P(, Culprit, testing::Values("crashes", "kills compiler", "endless"),
                         [](const auto& tested) { return std::string(tested.param, 5); });

TEST(Scheduler, EndsARebootLoop) {
  Simulation kiosk({"locks the machine", "a"});
  int reboots = 0;
  for (int second = 0; second < 3600; ++second) {
    kiosk.tick(1s);
    if (kiosk.showing != "locks the machine" || kiosk.now - kiosk.startedAt < 40s) continue;
    ++reboots;
    kiosk.reboot();
  }
  EXPECT_THAT(kiosk.quarantined(), ElementsAre("locks the machine"));
  EXPECT_LE(reboots, 6);
  kiosk.driver = "1.1";
  kiosk.reboot();
  kiosk.tick(1s);
  EXPECT_THAT(kiosk.quarantined(), ElementsAre());
}

TEST(Scheduler, BlamesNobodyForAPowerCutEachNight) {
  Simulation kiosk({"a", "b", "c"});
  for (int night = 0; night < 20; ++night) {
    kiosk.run(5min + night * 7s);
    kiosk.reboot();
    for (const char* key : {"a", "b", "c"}) EXPECT_EQ(kiosk.recordOf(key).faults, 0);
  }
}

TEST(Scheduler, QuarantinesNothingForAFaultThatHitsAllAlike) {
  for (const std::vector<std::string>& files : {std::vector<std::string>{"a"}, {"a", "b", "c", "d"}}) {
    Simulation kiosk(files);
    kiosk.isMachineFailing = [] { return true; };
    kiosk.run(6h);
    EXPECT_THAT(kiosk.quarantined(), ElementsAre());
    EXPECT_LT(kiosk.crashes, 40 * files.size()) << "retries back off";
    EXPECT_THAT(kiosk.history, testing::Contains("standby"));
    kiosk.isMachineFailing = [] { return false; };
    kiosk.run(20min);
    for (const std::string& file : files) EXPECT_EQ(kiosk.recordOf(file).faults, 0);
  }
}

TEST(Scheduler, BacksOffWhileEveryShaderOfALargePlaylistFails) {
  std::vector<std::string> files(200);
  for (std::size_t i = 0; i < files.size(); ++i) files[i] = std::to_string(i);
  Simulation kiosk(files);
  kiosk.isMachineFailing = [] { return true; };
  kiosk.run(1h);
  EXPECT_LT(kiosk.crashes, 25);
  EXPECT_GE(std::ranges::count(kiosk.history, "standby"), kiosk.crashes - 1);
}

TEST(Scheduler, GoesOnWithinTenSecondsOfEachOfSeveralBadNeighbours) {
  Simulation kiosk({"crashes 1", "crashes 2", "crashes 3", "crashes 4", "crashes 5", "crashes 6", "good"});
  TimePoint lastShown;
  while (kiosk.showing != "good") {
    kiosk.tick(100ms);
    if (!kiosk.showing.empty()) lastShown = kiosk.now;
    ASSERT_LT(kiosk.now - lastShown, 10s);
  }
  EXPECT_EQ(kiosk.crashes, 6);
}

TEST(Scheduler, QuarantinesNothingWhenATimerSwitchCutsThePowerDaily) {
  Simulation kiosk({"a", "b", "c", "d", "e", "f"});
  for (int day = 0; day < 20; ++day) {
    kiosk.run(150s);
    kiosk.reboot();
    ASSERT_THAT(kiosk.quarantined(), ElementsAre());
  }
}

TEST(Scheduler, BlamesAUniformRatherThanItsShader) {
  Simulation kiosk({"a", "b"});
  kiosk.scheduler->keepUniform("b", "poison", {1});
  kiosk.run(10min);
  EXPECT_EQ(kiosk.crashes, 1);
  kiosk.playlist.entries[1].spec.uniforms["poison"] = {1};
  kiosk.playlist.entries.push_back({{"c"}});
  kiosk.scheduler->setPlaylist(kiosk.playlist);
  kiosk.run(30min);
  kiosk.reboot();
  kiosk.scheduler->checkFiles();
  EXPECT_THAT(kiosk.quarantined(), ElementsAre("b"));
  kiosk.playlist.entries[1].spec.uniforms.clear();
  kiosk.scheduler->setPlaylist(kiosk.playlist);
  kiosk.scheduler->checkFiles();
  EXPECT_THAT(kiosk.quarantined(), ElementsAre());
}

TEST(Scheduler, DoesNotBlameTheSuccessorOfAShaderThatCrashesOnUnload) {
  Simulation kiosk({"unload crashes", "a", "b"});
  kiosk.run(1h);
  EXPECT_GT(kiosk.crashes, 3);
  EXPECT_EQ(kiosk.recordOf("a").faults + kiosk.recordOf("b").faults, 0);
}

TEST(Scheduler, LetsASuspectShareTheRendererOnlyWithTheBuiltInShader) {
  Simulation kiosk({"a", "b", "c"});
  while (!kiosk.scheduler->isLoading() || kiosk.showing != "a") kiosk.tick(1s);
  kiosk.crash();
  EXPECT_TRUE(kiosk.recordOf("a").isSuspect && kiosk.recordOf("b").isSuspect);
  EXPECT_EQ(kiosk.recordOf("a").faults + kiosk.recordOf("b").faults, 0);
  kiosk.run(5min);
  EXPECT_THAT(kiosk.history, ElementsAre("a", "c", "standby", "a", "standby", "b", "c", "a"));
}

TEST(Scheduler, LetsAPauseOrMuteFromTheKeyboardExpire) {
  Simulation kiosk({"a", "b"});
  kiosk.scheduler->setMuted(true);
  for (const PlayerCommand command : {PlayerCommand::Pause, PlayerCommand::Mute})
    kiosk.scheduler->handle(report::KeyCommand{command});
  kiosk.run(4min);
  EXPECT_THAT(kiosk.history, ElementsAre("a"));
  EXPECT_FALSE(kiosk.scheduler->playback().isMuted);
  kiosk.run(150s);
  EXPECT_THAT(kiosk.history, ElementsAre("a", "b"));
  EXPECT_TRUE(kiosk.scheduler->playback().isMuted);
}

TEST(Scheduler, KeepsHalfOfAProvenShowOnAFlakyMachine) {
  Simulation kiosk({"a", "b", "c", "d"});
  kiosk.run(5min);
  std::mt19937 random(8);
  kiosk.isMachineFailing = [&] { return random() % 12 == 0; };
  kiosk.run(48h, 5s);
  EXPECT_LE(kiosk.quarantined().size(), 2);
}

TEST(Scheduler, SkipsAShaderThatNanBlanksAtOnceAndRestartsOneThatLasted) {
  Simulation kiosk({"a"});
  kiosk.run(30s);
  kiosk.scheduler->handle(report::BlankedByNan{});
  kiosk.run(5s);
  kiosk.scheduler->handle(report::BlankedByNan{});
  kiosk.run(5s);
  EXPECT_THAT(kiosk.history, ElementsAre("a", "a", "standby"));
}

TEST(NinetyDays, ALoneShaderNeverSeesTimeMoveInSteps) {
  Simulation kiosk({"a"});
  Duration longest{};
  while (kiosk.now < TimePoint(90 * 24h)) {
    kiosk.tick(1min);
    longest = std::max(longest, kiosk.now - kiosk.startedAt);
  }
  const auto iTime = static_cast<float>(toSeconds(longest));
  EXPECT_LT(std::nextafter(iTime, INFINITY) - iTime, 0.001);
  EXPECT_NEAR(static_cast<double>(kiosk.history.size()), 90 * 6, 10) << "and it is not restarted needlessly";
}

TEST(NinetyDays, OpeningHoursHoldThroughCrashesAndClockChanges) {
  PlaylistSettings settings{.shuffles = true, .duration = 20min};
  settings.hours.spans = {*parseOpeningSpan("Tue-Sun 09:00-18:00")};
  Simulation kiosk({"a", "b", "c", "crashes", "broken", "three"}, settings);
  std::mt19937 random(8);
  int wrongTicks = 0;
  for (int minute = 0; minute < 90 * 24 * 60; ++minute) {
    if (random() % 5000 == 0) kiosk.date += std::chrono::hours(random() % 49) - 24h;
    if (random() % 5000 == 0) kiosk.crash();
    kiosk.tick(1min);
    wrongTicks = kiosk.showing.empty() == settings.hours.isOpenAt(kiosk.date) ? wrongTicks + 1 : 0;
    ASSERT_LE(wrongTicks, 5) << minute;
  }
  EXPECT_THAT(kiosk.quarantined(), ElementsAre("crashes"));
  const double fairShare = 90 * 6 / 7.0 * 9 * 3 / 6;
  for (const char* key : {"a", "b", "c", "three", "three#2", "three#3"})
    EXPECT_NEAR(static_cast<double>(std::ranges::count(kiosk.history, key)), fairShare, fairShare / 8) << key;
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
