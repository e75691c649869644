#include "compat/formats/shadertoy/api_client.h"

#include <gmock/gmock.h>

#include <future>

#include "tests/compat/formats/shadertoy/fake_server.h"
#include "tests/compat/formats/shadertoy/fixtures.h"

namespace mainimage::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

class ShadertoyClientTest : public testing::Test {
 protected:
  [[nodiscard]] std::string download() const {
    return ShadertoyClient(access, stop.get_token()).shader("Ab1Cd2");
  }

  /// Expects the download to fail with that id and advice, and never to show the key.
  void expectFailure(const std::string& id, const std::string& advice) const {
    const Diagnostic failure = failureOf([&] { std::ignore = download(); });
    EXPECT_EQ(failure.id, id);
    EXPECT_THAT(failure.message, HasSubstr(advice));
    EXPECT_THAT(failure.message, Not(HasSubstr(FakeShadertoy::kKey)));
  }

  const std::string path = "/api/v1/shaders/Ab1Cd2";
  const Reply good = {R"({"Shader":{"ver":"0.1"}})"};
  FakeShadertoy server;
  ApiSettings access = server.access();
  std::stop_source stop;
};

TEST_F(ShadertoyClientTest, AsksOnceWithTheKey) {
  server.publish("Ab1Cd2", R"({"ver":"0.1"})");
  EXPECT_EQ(download(), good.body);
  EXPECT_THAT(server.requests(), ElementsAre(path + "?key=" + FakeShadertoy::kKey));
}

TEST_F(ShadertoyClientTest, WithoutAKeyNothingIsAsked) {
  access.key = "";
  expectFailure("no-key", "SHADERTOY_API_KEY");
  EXPECT_THAT(server.requests(), IsEmpty());
}

TEST_F(ShadertoyClientTest, ABadKeyStaysOneValue) {
  access.key = "a&b #\r\n";
  expectFailure("bad-key", "myapps");
  EXPECT_THAT(server.requests(), ElementsAre(path + "?key=a%26b%20%23%0D%0A"));
}

TEST_F(ShadertoyClientTest, AShaderOutsideTheApiIsExplained) {
  server.publish("ab1cd2", "{}");
  expectFailure("not-in-api", "Public + API");
}

TEST_F(ShadertoyClientTest, TheApisErrorsCountWhateverTheirStatus) {
  server.answer(path, {{R"({"Error":"Invalid key"})", 403},
                       {R"({"Error":"Shader not found"})", 404},
                       {"", 401},
                       {"<html>Not Found</html>", 404}});
  for (const char* id : {"bad-key", "not-in-api", "bad-key", "not-in-api"}) expectFailure(id, "");
}

TEST_F(ShadertoyClientTest, NoNetworkIsExplained) {
  access.base = FakeShadertoy().address();
  expectFailure("no-network", "--offline");
}

TEST_F(ShadertoyClientTest, AChallengeIsNotTriedAgain) {
  const std::string page = challengeReply().body;
  server.answer(path,
                {challengeReply(), {page, 503}, {page, 200}, {"", 429, {{"CF-Mitigated", "challenge"}}}});
  for (std::size_t count = 1; count <= 4; ++count) {
    expectFailure("site-challenge", "bookmarklet");
    EXPECT_THAT(server.requests(), SizeIs(count));
  }
}

TEST_F(ShadertoyClientTest, OtherAnswersAreRefused) {
  server.answer(path,
                {{"<html>Sign in to this network</html>"}, {""}, {"[1]"}, {R"({"Error":7})"}, {"{\"Sha"}});
  for (int i = 0; i < 5; ++i) expectFailure("bad-answer", "Try again later");
}

TEST_F(ShadertoyClientTest, AnEchoOfTheKeyIsHidden) {
  const std::string key = FakeShadertoy::kKey;
  server.answer(path, {{R"({"Error":"Quota of )" + key + R"( used\u001b[2J"})"},
                       {R"({"Shader":{"ver":"0.1"},"key":")" + key + "\"}"}});
  expectFailure("bad-answer", "Quota of ********** used\uFFFD");
  EXPECT_EQ(download(), good.body);
}

TEST_F(ShadertoyClientTest, RetryAfterIsWaitedOut) {
  server.answer(path, {{"", 429, {{"Retry-After", "1"}}}, good});
  const auto start = std::chrono::steady_clock::now();
  EXPECT_EQ(download(), good.body);
  EXPECT_GE(std::chrono::steady_clock::now() - start, 1s);  // A lower bound holds under any load.
}

TEST_F(ShadertoyClientTest, ALongRetryAfterIsPassedOn) {
  server.answer(path, {{"", 429, {{"Retry-After", "3600"}}},
                       {"", 503, {{"Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT"}}}});
  expectFailure("site-busy", "in 3600 seconds");
  expectFailure("site-busy", " seconds");
  EXPECT_THAT(server.requests(), SizeIs(2));
}

TEST_F(ShadertoyClientTest, RetriesAreBounded) {
  server.answer(path, {{"", 500}});
  expectFailure("site-busy", "Try again later");
  EXPECT_THAT(server.requests(), SizeIs(kMaxAttempts));
}

TEST_F(ShadertoyClientTest, ABrokenTransferIsRepeated) {
  server.answer(path, {{.body = "{\"Sha", .fault = Reply::Fault::BreaksOff}, good});
  EXPECT_EQ(download(), good.body);
}

TEST_F(ShadertoyClientTest, AStalledTransferTimesOut) {
  server.answer(path, {{.body = "{", .fault = Reply::Fault::Stalls}});
  access.stallTimeout = 1s;
  expectFailure("no-network", "Timeout");
}

TEST_F(ShadertoyClientTest, AnotherThreadCanCancel) {
  server.answer(path, {{.body = "{", .fault = Reply::Fault::Stalls}});
  access.stallTimeout = 100s;
  const auto canceller = std::async(std::launch::async, [&] {
    return eventually([&] { return !server.requests().empty(); }) && stop.request_stop();
  });
  expectFailure("cancelled", "");
}

TEST_F(ShadertoyClientTest, SizeIsLimitedWhetherAnnouncedOrNot) {
  server.answer(path, {{std::string(kMaxShaderResponseBytes + 1, ' ')},
                       {.body = std::string(1 << 20, ' '), .fault = Reply::Fault::NeverEnds}});
  expectFailure("bad-download", "16 MiB");
  expectFailure("bad-download", "16 MiB");
}

TEST_F(ShadertoyClientTest, RedirectsWithinShadertoyAreFollowed) {
  server.answer(path, {redirectTo("/moved")});
  server.answer("/moved", {good});
  EXPECT_EQ(download(), good.body);
  server.answer("/moved", {redirectTo("/moved")});
  expectFailure("bad-download", "more than 5 times");
}

TEST_F(ShadertoyClientTest, RedirectsElsewhereAreNot) {
  const FakeShadertoy other;
  const TempFolder folder;
  const std::string otherHost = other.address().substr(std::string_view("http://").size());
  for (const std::string& target :
       {other.address() + path + "?key=" + FakeShadertoy::kKey, other.address() + '/' + FakeShadertoy::kKey,
        "//" + otherHost + "/x", server.address() + '@' + otherHost + "/x",
        "file://" + folder.write("shader.json", good.body)}) {
    server.answer(path, {redirectTo(target)});
    expectFailure("bad-download", "downloads only from");
  }
  EXPECT_THAT(other.requests(), IsEmpty());
}

TEST_F(ShadertoyClientTest, MediaMustBeAWholeFileAndNeedsNoKey) {
  const std::string png = plainPng(kGreen);
  ShadertoyClient client(access, stop.get_token());
  const std::vector<std::pair<std::string, Reply>> cases = {
      {"/a.png", {png.substr(0, 40)}}, {"/a.png", {"Forbidden"}},         {"/a.png", {png, 404}},
      {"/a.jpg", {"\xFF\xD8\xFF"}},    {"/a.mp3", {"\n<html>Hi</html>"}}, {"/a.bin", {""}}};
  for (const auto& entry : cases) {
    server.answer(entry.first, {entry.second});
    EXPECT_EQ(failureOf([&] { std::ignore = client.media(entry.first); }).id, "bad-download");
  }
  server.serve("/a.png", png);
  EXPECT_EQ(client.media("/a.png"), png);
  EXPECT_EQ(server.requests().back(), "/a.png");
}

}  // namespace
}  // namespace mainimage::test
