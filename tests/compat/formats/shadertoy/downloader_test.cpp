#include "compat/formats/shadertoy/downloader.h"

#include <gmock/gmock.h>

#include <set>

#include "compat/base/text.h"
#include "compat/os/files.h"
#include "compat/os/temporary_file.h"
#include "tests/compat/formats/shadertoy/fake_server.h"
#include "tests/compat/formats/shadertoy/fixtures.h"

namespace mainimage::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;
using testing::SizeIs;

class DownloaderTest : public testing::Test {
 protected:
  void publish(const std::string& id, const std::string& title) {
    server.publish(id, shaderJson({passJson("image")}, title).dump());
  }
  [[nodiscard]] std::string titleOf(const std::string& id) const {
    return downloader.open(id).pick().info.title;
  }

  /// The shader with those inputs, after its media was fetched.
  [[nodiscard]] Shader withMedia(const std::vector<Json>& inputs) const {
    Shader shader = shaderOfJson(shaderJson({passJson("image", inputs)}));
    downloader.fetchMedia(shader, library);
    return shader;
  }

  [[nodiscard]] std::vector<std::string> keptFiles() const {
    std::vector<std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(data.path())) {
      if (entry.is_regular_file())
        files.push_back(entry.path().lexically_relative(data.path()).generic_string());
    }
    return files;
  }

  const std::string wood = stockPath("Wood");
  const std::string png = plainPng(kGreen);
  FakeShadertoy server;
  TempFolder data;
  ShadertoyDownloader downloader{server.access(), data.path()};
  MediaLibrary library{{data / "media"}};
};

TEST_F(DownloaderTest, AShaderIsDownloadedOnceAndThenPlaysOffline) {
  publish("Ab1Cd2", "First");
  EXPECT_EQ(titleOf("Ab1Cd2"), "First");
  EXPECT_EQ(titleOf("Ab1Cd2"), "First");
  downloader.goOffline();
  EXPECT_EQ(titleOf("Ab1Cd2"), "First");
  EXPECT_EQ(failureOf([&] { std::ignore = titleOf("Other1"); }).id, "offline");
  EXPECT_THAT(server.requests(), SizeIs(1));
}

TEST_F(DownloaderTest, AShaderStoredByTheFirstReleaseOpens) {
  data.write("shaders/Ab1Cd2-100100.json", Json({{"Shader", shaderJson({passJson("image")}, "Old")}}).dump());
  downloader.goOffline();
  EXPECT_EQ(titleOf("Ab1Cd2"), "Old");
}

TEST_F(DownloaderTest, IdsThatDifferInCaseAreStoredUnderNamesThatDifferWithoutIt) {
  const std::vector<std::string> ids = {"abcdef", "Abcdef", "abcdeF", "ABCDEF"};
  for (const std::string& id : ids) publish(id, id);
  for (const std::string& id : ids) EXPECT_EQ(titleOf(id), id);
  std::set<std::string> folded;
  for (const std::string& file : keptFiles()) folded.insert(lowercase(file));
  EXPECT_THAT(folded, SizeIs(ids.size()));
}

TEST_F(DownloaderTest, FetchingReplacesTheStoredShaderOnlyByOneThatLoads) {
  publish("Ab1Cd2", "First");
  std::ignore = downloader.fetch("Ab1Cd2");
  publish("Ab1Cd2", "Second");
  std::ignore = downloader.fetch("Ab1Cd2");
  server.publish("Ab1Cd2", R"({"renderpass": []})");
  EXPECT_EQ(failureOf([&] { std::ignore = downloader.fetch("Ab1Cd2"); }).id, "bad-shader-json");
  EXPECT_EQ(titleOf("Ab1Cd2"), "Second");
  EXPECT_THAT(keptFiles(), SizeIs(1));
}

TEST_F(DownloaderTest, ADamagedCopyIsDownloadedAgain) {
  publish("Ab1Cd2", "First");
  data.write("shaders/Ab1Cd2-100100.json", "{\"Sha");
  EXPECT_EQ(titleOf("Ab1Cd2"), "First");
}

TEST_F(DownloaderTest, MediaIsDownloadedOnceAndStoredUnderItsCurrentName) {
  server.serve(wood, png);
  const Shader shader =
      withMedia({inputJson("texture", "/presets/tex05.jpg"), inputJson("texture", wood, 1)});
  EXPECT_THAT(library.listMissing(shader), IsEmpty());
  EXPECT_THAT(server.requests(), ElementsAre(wood));
  EXPECT_EQ(readFile(data.path() / "media" / std::filesystem::path(wood).filename()), png);
}

TEST_F(DownloaderTest, ACubemapIsSixDownloads) {
  for (int face = 0; face < 6; ++face)
    server.serve(cubemapFace(stockPath("Forest"), face).generic_string(), png);
  EXPECT_THAT(library.listMissing(withMedia({inputJson("cubemap", stockPath("Forest"))})), IsEmpty());
  EXPECT_THAT(keptFiles(), SizeIs(6));
}

TEST_F(DownloaderTest, AStockFileNewerThanOurListIsDownloaded) {
  server.serve("/media/a/0123abcd.png", png);
  EXPECT_THAT(library.listMissing(withMedia({inputJson("texture", "/media/a/0123abcd.png")})), IsEmpty());
}

TEST_F(DownloaderTest, AShaderChoosesNoOtherAddress) {
  const FakeShadertoy other;
  for (const std::string& path : std::vector<std::string>{
           other.address() + "/media/a/x.png", "@" + other.address().substr(7) + "/x.png", "/api/v1/shaders",
           "/media/a/../../x.png", "/media/a/x.png?y", "/media/a/%2e%2e.png", "/media/a/..",
           "/media/a/.x.png", "/media/a/x\r\n.png", "x.png"}) {
    EXPECT_THAT(library.listMissing(withMedia({inputJson("texture", path)})), SizeIs(1)) << path;
  }
  std::ignore = withMedia(
      {inputJson("musicstream", other.address() + "/song"), inputJson("keyboard", "/presets/tex00.jpg", 1)});
  EXPECT_THAT(server.requests(), IsEmpty());

  std::ignore = withMedia({inputJson("texture", other.address() + wood)});
  EXPECT_THAT(server.requests(), ElementsAre(wood));
  EXPECT_THAT(other.requests(), IsEmpty());
}

TEST_F(DownloaderTest, OneMissingFileDoesNotHoldUpTheOthers) {
  server.serve(wood, png);
  const Shader shader = withMedia({inputJson("texture", stockPath("Stars")), inputJson("texture", wood, 1)});
  EXPECT_THAT(shader.notes, ElementsAre(Field(&Diagnostic::message, testing::HasSubstr("\"Stars\""))));
  EXPECT_THAT(keptFiles(), SizeIs(1));
}

TEST_F(DownloaderTest, AServerThatRefusesIsAskedOnceAndLeavesNothingBehind) {
  server.answer(wood, {challengeReply()});
  for (int reload = 0; reload < 2; ++reload) {
    const Shader shader =
        withMedia({inputJson("texture", wood), inputJson("texture", stockPath("Stars"), 1)});
    EXPECT_THAT(shader.notes, ElementsAre(Field(&Diagnostic::id, "site-challenge")));
  }
  EXPECT_THAT(server.requests(), SizeIs(1));
  EXPECT_THAT(keptFiles(), IsEmpty());
}

TEST_F(DownloaderTest, EmbeddedMediaIsNeitherDownloadedNorStored) {
  Shader shader = shaderOfJson(shaderJsonShowing(wood));
  shader.embedded[wood] = std::make_shared<const EmbeddedFile>(png);
  downloader.fetchMedia(shader, library);
  EXPECT_THAT(server.requests(), IsEmpty());
  EXPECT_THAT(keptFiles(), IsEmpty());
}

TEST_F(DownloaderTest, WhatCannotBeStoredStillPlays) {
  downloader = ShadertoyDownloader(server.access(), data.write("a file", ""));
  publish("Ab1Cd2", "First");
  server.serve(wood, png);
  EXPECT_EQ(titleOf("Ab1Cd2"), "First");
  EXPECT_THAT(library.listMissing(withMedia({inputJson("texture", wood)})), IsEmpty());
}

}  // namespace
}  // namespace mainimage::test
