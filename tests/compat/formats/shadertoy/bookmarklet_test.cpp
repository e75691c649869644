// Runs the bookmarklet in Chromium, on a loopback page that imitates Shadertoy's.
#include "compat/formats/shadertoy/shadertoy.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compat/media/media_library.h"
#include "compat/os/files.h"
#include "compat/os/http.h"
#include "tests/compat/formats/shadertoy/fake_server.h"
#include "tests/compat/formats/shadertoy/fixtures.h"
#include "tests/support/browser.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;

class BookmarkletTest : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_PROGRAM("chromium"); }

  /// Opens a page that runs `script` and then follows our link, and waits for an alert and, if named, a
  /// download. Returns the alert, percent-encoded.
  std::string clickOnPageWith(const std::string& script, const std::string& download = "") {
    const std::string page = fmt::format(
        "{}<script>{}; window.alert = (text) => fetch('/alert?' + encodeURIComponent(text));"
        "document.querySelector('a').click()</script>",
        bookmarkletPage(), script);
    server.answer("/view/Ab1Cd2", {{.body = page, .type = "text/html"}});
    folder.write("profile/Default/Preferences",
                 Json({{"download", {{"default_directory", folder.path()}}}}).dump());
    const Process browser(
        chromiumWith(folder / "profile", {"--disable-gpu", server.address() + "/view/Ab1Cd2"}));
    std::string alert;
    EXPECT_TRUE(eventually([&] {
      for (const std::string& request : server.requests())
        alert = request.starts_with("/alert") ? request : alert;
      return !alert.empty() && std::filesystem::exists(folder / download);
    })) << browser.err();
    return alert;
  }

  FakeShadertoy server;
  TempFolder folder;
};

TEST_F(BookmarkletTest, SavesOneFileThatPlaysWithoutANetwork) {
  FakeShadertoy other;
  const std::string audio = std::string("ID3\0\xFF\xFE", 6);
  server.serve(stockPath("Wood"), plainPng({255, 0, 0, 255}));
  for (int face = 0; face < 6; ++face)
    server.serve(cubemapFace(stockPath("Forest"), face).generic_string(), plainPng({0, 40 * face, 0, 255}));
  server.serve(stockPath("Experiment"), audio);
  server.serve("/profile", "private");
  server.answer("/media/a/moved.png", {redirectTo(other.address() + "/moved.png")});
  const Json cubeA = inputJson("cubemap", "/media/a//media/previz/cubemap00.png", 2, "4dX3Rr");
  const Json json = shaderJson(
      {passJson("image",
                {inputJson("texture", stockPath("Wood")), inputJson("cubemap", stockPath("Forest"), 1), cubeA,
                 inputJson("keyboard", "/presets/tex00.jpg", 3)},
                mainImageOf("o = texture(iChannel0, p) + texture(iChannel1, vec3(0, 0, -1));")),
       passJson("sound",
                {inputJson("music", stockPath("Experiment")), inputJson("texture", "/media/a/moved.png", 1),
                 inputJson("texture", other.address() + "/media/a/x.png", 2),
                 inputJson("texture", "/media/../profile", 3)},
                "vec2 mainSound(int i, float t) { return vec2(0); }")},
      "海 100% \"wet\"");

  const std::string alert =
      clickOnPageWith(fmt::format("var gShaderToy = {{ Save: () => ({}) }}", json.dump()), "Ab1Cd2.json");
  for (const char* missing : {"moved.png", "x.png", "profile"}) EXPECT_THAT(alert, HasSubstr(missing));
  EXPECT_THAT(other.requests(), testing::IsEmpty());
  EXPECT_THAT(
      server.requests(),
      testing::Each(testing::Not(testing::AnyOf(HasSubstr("previz"), "/profile", HasSubstr("presets")))));

  Json saved = parseJson(readFile(folder / "Ab1Cd2.json"));
  const Shader shader = shaderOfJson(saved);
  EXPECT_EQ(shader.info.title, "海 100% \"wet\"");
  EXPECT_EQ(shader.embedded.size(), 8);
  EXPECT_EQ(MediaLibrary().read(shader, shader.passes[1].channels[0]).at(0).bytes, audio);

  saved["renderpass"].erase(1);
  const ProcessResult outcome =
      runMainimage({"render", "-", "-o", folder / "out.png", "--size", "2x2"}, {saved.dump()});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(pixelOf(readImageFile(folder / "out.png")), (Rgba{255, 200, 0, 255}));
}

TEST_F(BookmarkletTest, SaysSoOnAPageWithoutAShader) {
  EXPECT_THAT(clickOnPageWith(""), HasSubstr(percentEncoded("There is no shader here")));
}

}  // namespace
}  // namespace mainimage::test
