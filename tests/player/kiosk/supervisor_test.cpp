#include <gmock/gmock.h>

#include <random>

#include "compat/os/files.h"
#include "compat/os/system.h"
#include "player/kiosk/control/osc.h"
#include "player/kiosk/limits.h"
#include "player/kiosk/supervisor/log.h"
#include "player/kiosk/supervisor/state_file.h"
#include "tests/support/files.h"

namespace mainimage::kiosk {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using testing::ElementsAre;

TEST(Request, TakesValuesInAnyUsualSpelling) {
  for (const Words& words :
       {Words{"set", "tint", "1", "-0.5", "false"}, {"set", "tint=1,-.5,0"}, {"set", "tint", "1, -0.5, 0"}}) {
    const Request request = parseRequest(words, RemoteAccess::Anyone);
    EXPECT_EQ(request.text, "tint");
    EXPECT_THAT(request.value, ElementsAre(1, -0.5, 0));
  }
  EXPECT_EQ(parseRequest({"pause", "off"}, RemoteAccess::Owner).isOn, false);
  EXPECT_EQ(parseRequest({"pause"}, RemoteAccess::Owner).isOn, std::nullopt);
}

TEST(Request, IsRefusedIfMalformedOrNotAllowed) {
  for (const Words& words : {Words{},
                             {""},
                             {"next", "2"},
                             {"go"},
                             {"set"},
                             {"set", "a"},
                             {"set", "a", "nan"},
                             {"set", "a", "1x"},
                             {"pause", "maybe"},
                             {"load", "/a"},
                             {"screenshot", "/a"},
                             {"quit"}})
    EXPECT_THROW(static_cast<void>(parseRequest(words, RemoteAccess::Anyone)), InputError);
}

TEST(Request, TheManualListsThemAll) {
  const std::string manual = readFile(test::projectFile("docs/reference/kiosk.md"));
  for (const CommandEntry& entry : allCommands()) {
    if (entry.remote.access == RemoteAccess::Nobody) continue;
    EXPECT_THAT(manual, testing::HasSubstr("| `"s + entry.remote.word));
  }
}

TEST(Osc, ReadsMessagesButtonsAndBundles) {
  const std::string set = "/mainimage/set/gain\0,fi\0\x3f\0\0\0\0\0\0\2"s;
  const std::string press = "/mainimage/next\0,f\0\0\x3f\x80\0\0"s;
  const std::string bundle = "#bundle\0\0\0\0\0\0\0\0\1\0\0\0\x20"s + set + "\0\0\0\x18"s + press;
  EXPECT_THAT(parseOscPacket(bundle), ElementsAre(Words{"set", "gain", "0.5", "2"}, Words{"next"}));
  EXPECT_THAT(parseOscPacket("/mainimage/go\0\0\0,s\0\0sea\0"s), ElementsAre(Words{"go", "sea"}));
  EXPECT_THAT(parseOscPacket("/mainimage/next\0,f\0\0\0\0\0\0"s), ElementsAre()) << "a button comes up";
  EXPECT_THAT(parseOscPacket("/lights/next\0\0\0\0,\0\0\0"s), ElementsAre());

  std::mt19937 random(8);
  for (int i = 0; i < 20000; ++i) {
    std::string damaged = bundle;
    damaged[random() % damaged.size()] = static_cast<char>(random());
    damaged.resize(damaged.size() - random() % 2 * (random() % damaged.size()));
    ASSERT_LE(parseOscPacket(damaged).size(), 2);
  }
}

TEST(Osc, ListensOnLoopbackUnlessToldOtherwise) {
  EventLoop loop;
  EXPECT_THAT(OscListener(loop, "0").address(), testing::StartsWith("127.0.0.1:"));
  for (const char* address : {"", "70000", "127.0.0.1", "nowhere:1"})
    EXPECT_THROW(OscListener(loop, address), InputError);
}

TEST(StateFile, ReadsTheDocumentedFormat) {
  const std::string manual = readFile(test::projectFile("docs/reference/kiosk.md"));
  const std::size_t start = manual.find("{\n \"format\": 1");
  const State state = decodeState(manual.substr(start, manual.find("```", start) - start));
  const ShaderRecord& record = state.history.records.at("/home/gallery/kiosk/spin.glsl");
  EXPECT_TRUE(record.isQuarantined);
  EXPECT_EQ(record.strikes, 3);
  EXPECT_EQ(decodeState(encodeState(state)), state);
}

TEST(StateFile, KeepsNamesThatAreNotUtf8) {
  const State state = {{.records = {{"a", {.files = {{"/caf\xE9 100%41.glsl", "1@2"}}}}}}, "/\xFF"};
  EXPECT_EQ(decodeState(encodeState(state)), state);
}

TEST(StateFile, BoundsItsCounts) {
  const ShaderRecord record =
      decodeState(R"({"format": 1, "shaders": {"a": {"faults": 1e30, "strikes": -4, "count": -1e30}}})")
          .history.records.at("a");
  EXPECT_EQ(record.faults, 1'000'000);
  EXPECT_EQ(record.strikes, 0);
  EXPECT_EQ(record.count, 1U);
}

TEST(StateFile, RenamesAFileThatItCannotRead) {
  const test::TempFolder folder;
  int count = 0;
  const std::string whole = encodeState({{.records = {{"a", {.cost = 0.5}}}}});
  for (const std::string& text :
       {""s, std::string(40, '\0'), whole.substr(0, whole.size() / 2), "[]"s, R"({"format": 2})"s,
        R"({"format": 1, "shaders": {"a": {"cost": "x"}}})"s}) {
    folder.write("state.json", text);
    StateFile file(folder.path());
    EXPECT_THROW(static_cast<void>(file.load()), InputError) << text;
    EXPECT_EQ(readFile(folder / "state.json.unread" + (++count > 1 ? "-" + std::to_string(count) : "")),
              text);
    file.save(decodeState(whole));
    EXPECT_EQ(file.load().history.records.at("a").cost, 0.5);
  }
}

TEST(Log, IsBounded) {
  const test::TempFolder folder;
  Log log(folder.path());
  testing::internal::CaptureStderr();
  for (int i = 0; i < 1000; ++i)
    log.write({Severity::Warning, "", "chatter " + std::to_string(i / 2)}, TimePoint(i * 1ms));
  log.write({Severity::Warning, "other", "a fault"}, TimePoint(1s));
  const std::string printed = testing::internal::GetCapturedStderr();
  EXPECT_EQ(std::ranges::count(printed, '\n'), 201);
  EXPECT_THAT(printed, testing::HasSubstr("a fault"));
  for (int i = 0; i < 1200; ++i) log.write({Severity::Note, "", std::string(2000, 'x')}, TimePoint(1s));
  std::vector<std::uintmax_t> sizes;
  for (const auto& file : std::filesystem::directory_iterator(folder.path()))
    sizes.push_back(file.file_size());
  EXPECT_THAT(sizes, ElementsAre(testing::Le(kMaxLogBytes), testing::Le(kMaxLogBytes)));
}

}  // namespace
}  // namespace mainimage::kiosk
