// The program against a loopback imitation of Shadertoy.
#include <gmock/gmock.h>

#include "compat/os/files.h"
#include "tests/compat/formats/shadertoy/fake_server.h"
#include "tests/compat/formats/shadertoy/fixtures.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

class FetchTest : public testing::Test {
 protected:
  FetchTest() {
    server.publish("Ab1Cd2", shader.dump());
    server.serve(wood, plainPng(kGreen));
  }

  /// Runs in the folder `work`, and expects the key in no output.
  ProcessResult runOnline(const Words& arguments, const Words& changes = {}, const std::string& input = "") {
    Words environment = server.environment(data);
    environment.insert(environment.end(), changes.begin(), changes.end());
    ProcessResult outcome = runMainimage(arguments, {input, environment, work.path()});
    EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr(FakeShadertoy::kKey)));
    return outcome;
  }

  Rgba renderedColor(Words arguments, const Words& changes = {}, const std::string& input = "") {
    arguments.insert(arguments.begin(), {"render", "-o", "out.png", "--size", "2x2"});
    const ProcessResult outcome = runOnline(arguments, changes, input);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.status == 0 ? pixelOf(readImageFile(work / "out.png")) : Rgba{};
  }

  const std::string wood = stockPath("Wood");
  Json shader = shaderJsonShowing(wood);
  FakeShadertoy server;
  TempFolder data;
  TempFolder work;
};

TEST_F(FetchTest, AnIdOrAnAddressIsASourceAndPlaysOfflineLater) {
  EXPECT_EQ(renderedColor({"Ab1Cd2"}), kGreen);
  EXPECT_EQ(renderedColor({"https://www.shadertoy.com/view/Ab1Cd2", "--offline"}), kGreen);
  EXPECT_EQ(renderedColor({"-"}, {"MAINIMAGE_OFFLINE=1"}, server.address() + "/view/Ab1Cd2\n"), kGreen);
  EXPECT_THAT(server.requests(), SizeIs(2));
}

TEST_F(FetchTest, AFileWinsOverAnId) {
  work.write("Ab1Cd2", mainImageOf("o = vec4(1, 0, 0, 1);"));
  EXPECT_EQ(renderedColor({"Ab1Cd2"}), kRed);
  EXPECT_THAT(server.requests(), IsEmpty());
}

TEST_F(FetchTest, TheSavedFileHoldsItsMediaAndNoFileHoldsTheKey) {
  const ProcessResult outcome = runOnline({"fetch", "Ab1Cd2"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("Shadertoy.com API"));
  const TempFolder otherMachine;
  EXPECT_EQ(renderedColor({"Ab1Cd2.json", "--offline"}, server.environment(otherMachine)), kGreen);
  for (const TempFolder* folder : {&data, &work}) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder->path()))
      EXPECT_THAT(file.is_regular_file() ? readFile(file) : "", Not(HasSubstr(FakeShadertoy::kKey)));
  }
  EXPECT_EQ(runOnline({"fetch", "Ab1Cd2", "--offline", "-o", "-"}).out, readFile(work / "Ab1Cd2.json"));
}

TEST_F(FetchTest, AnEditedFileIsOverwrittenOnlyWhenNamed) {
  work.write("Ab1Cd2.json", "edited");
  for (int i = 0; i < 2; ++i) EXPECT_THAT(runOnline({"fetch", "Ab1Cd2"}).err, HasSubstr("Ab1Cd2-2.json"));
  EXPECT_EQ(runOnline({"fetch", "Absent", "-o", "Ab1Cd2.json"}).status, 2);
  EXPECT_EQ(readFile(work / "Ab1Cd2.json"), "edited");
  EXPECT_EQ(runOnline({"fetch", "Ab1Cd2", "-o", "Ab1Cd2.json"}).status, 0);
  EXPECT_EQ(readFile(work / "Ab1Cd2.json"), readFile(work / "Ab1Cd2-2.json"));
}

TEST_F(FetchTest, MediaThatCannotBeDownloadedMakesTheFetchIncomplete) {
  server.answer(wood, {challengeReply()});
  const ProcessResult outcome = runOnline({"fetch", "Ab1Cd2"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("bookmarklet"));
  EXPECT_THAT(readFile(work / "Ab1Cd2.json"), HasSubstr("renderpass"));
}

TEST_F(FetchTest, ATitleCannotSteerTheTerminal) {
  shader["info"]["name"] = "\x1b]0;title\a";
  server.publish("Ab1Cd2", shader.dump());
  for (const char* output : {"a.json", "-"}) {
    const ProcessResult outcome = runOnline({"fetch", "Ab1Cd2", "-o", output});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("\x1b")));
  }
}

TEST_F(FetchTest, EachFailureSaysWhatToDo) {
  const auto expectAdvice = [&](const Words& arguments, const Words& changes, const char* advice) {
    const ProcessResult outcome = runOnline(arguments, changes);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(advice));
  };
  const std::string gone = FakeShadertoy().address();
  server.answer("/api/v1/shaders/Closed", {challengeReply()});
  expectAdvice({"fetch", "Ab1Cd2"}, {"SHADERTOY_API_KEY="}, "put it in SHADERTOY_API_KEY");
  expectAdvice({"fetch", "Ab1Cd2"}, {"SHADERTOY_API_KEY=wrong"}, "invalid");
  expectAdvice({"fetch", "ab1cd2"}, {}, "Public + API");
  expectAdvice({"fetch", "Ab1Cd2"}, {"MAINIMAGE_SITE=" + gone}, "network connection");
  expectAdvice({"render", "Closed", "-o", "out.png"}, {}, "bookmarklet");
  expectAdvice({"fetch", "a.json"}, {}, "six letters");
  expectAdvice({"fetch"}, {}, "six letters");
  EXPECT_TRUE(std::filesystem::is_empty(work.path()));
}

TEST_F(FetchTest, OfflineRunsAndCheckDownloadNothing) {
  work.write("a.json", shader.dump());
  EXPECT_EQ(runOnline({"check", "a.json"}).status, 0);
  EXPECT_EQ(runOnline({"check", "Ab1Cd2"}).status, 2);
  EXPECT_EQ(
      runOnline({"check", "--json", server.address() + "/api/v1/shaders/Ab1Cd2?key=" + FakeShadertoy::kKey})
          .status,
      2);
  EXPECT_EQ(runOnline({"render", "a.json", "-o", "out.png", "--offline"}).status, 2);
  EXPECT_EQ(runOnline({"fetch", "Ab1Cd2", "--offline"}).status, 2);
  EXPECT_EQ(runOnline({"fetch", "Ab1Cd2"}, {"MAINIMAGE_OFFLINE=1"}).status, 2);
  EXPECT_THAT(server.requests(), IsEmpty());
}

TEST_F(FetchTest, AStandInNeedsAskingForAndIsNeverStored) {
  work.write("a.json", shader.dump());
  EXPECT_THAT(runOnline({"render", "a.json", "-o", "out.png", "--offline"}).err, HasSubstr("--stand-ins"));
  EXPECT_FALSE(std::filesystem::exists(work / "out.png"));
  const Rgba brown = renderedColor({"a.json", "--offline", "--stand-ins"});
  EXPECT_GT(brown[0], brown[1]);
  EXPECT_GT(brown[1], brown[2]);
  EXPECT_EQ(renderedColor({"a.json", "--stand-ins"}, {"SHADERTOY_API_KEY="}), kGreen);
}

TEST_F(FetchTest, EmbeddedMediaServesOnlyItsOwnShader) {
  const TempFolder otherMachine;
  server.serve(wood, plainPng(kRed));
  ASSERT_EQ(runOnline({"fetch", "Ab1Cd2", "-o", "red.json"}, server.environment(otherMachine)).status, 0);
  server.serve(wood, plainPng(kGreen));
  EXPECT_EQ(renderedColor({"red.json"}), kRed);
  EXPECT_EQ(renderedColor({"Ab1Cd2"}), kGreen);
  EXPECT_EQ(renderedColor({"red.json"}), kRed);
}

TEST_F(FetchTest, WritesTheBookmarkletsPage) {
  EXPECT_EQ(runOnline({"fetch", "--bookmarklet"}).status, 0);
  EXPECT_THAT(readFile(work / "bookmarklet.html"), HasSubstr("href=\"javascript:"));
}

TEST_F(FetchTest, LibcurlIsNotLoadedAtTheStart) {
  SKIP_WITHOUT_PROGRAM("ldd");
  EXPECT_THAT(run({"ldd", MAINIMAGE_PROGRAM}).out,
              testing::AllOf(HasSubstr("libc."), Not(HasSubstr("libcurl"))));
}

}  // namespace
}  // namespace mainimage::test
