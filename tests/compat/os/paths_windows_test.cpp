#include "compat/os/paths.h"

#include <gmock/gmock.h>

#include "compat/list_shaders.h"
#include "compat/media/media_library.h"
#include "compat/open_source.h"
#include "compat/os/files.h"
#include "compat/os/windows.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;

class Confinement : public testing::Test {
 protected:
  [[nodiscard]] bool reaches(const std::string& name) const { return confinedPath(own, name).has_value(); }

  TempFolder top;
  std::string secret = top.write("secret.glsl", "float secret;");
  std::string library = top.write("own/lib/noise.glsl", "float noise;");
  fs::path own = top / "own";
};

TEST_F(Confinement, ReachesItsOwnFilesByAnySpelling) {
  for (const std::string name :
       {"lib/noise.glsl", R"(LIB\Noise.glsl)", R"(.\x\..\lib\noise.glsl)", library.c_str()})
    EXPECT_EQ(confinedPath(own, name), realPath(library)) << name;
  EXPECT_EQ(confinedPath(own, R"(..\secret.glsl)", top.path()), realPath(secret));
}

TEST_F(Confinement, RefusesBackslashesAndDrives) {
  const std::string drive = secret.substr(0, 2);
  for (const std::string& name :
       Words{R"(..\secret.glsl)", R"(lib\..\../secret.glsl)", R"(.. \secret.glsl)", secret, secret.substr(2),
             drive + "secret.glsl", drive + "lib/noise.glsl", "lib/" + secret, R"(A:\x.glsl)"})
    EXPECT_FALSE(reaches(name)) << name;
}

// These have the form of a network path but lead to the shader's own file, so only their text can refuse
// them.
TEST_F(Confinement, RefusesNetworkPathsByTheirText) {
  for (const char* prefix : {R"(\\.\)", R"(\\?\)", "//./", R"(/\.\)", R"(\??\)"})
    EXPECT_FALSE(resolveUntrustedPath(realPath(own), prefix + library).has_value()) << prefix;
  EXPECT_FALSE(resolveUntrustedPath(realPath(own), R"(\\.\pipe\x)").has_value());
}

TEST_F(Confinement, RefusesDevicesAndStreams) {
  for (const char* name :
       {"NUL", "con.glsl", "lib/Aux .png", "COM1", "LPT²", "CONIN$", "nul/x.glsl",
        "lib/noise.glsl:Zone.Identifier", "lib/noise.glsl::$DATA", "lib/noise.glsl.", "lib/n*"})
    EXPECT_FALSE(reaches(name)) << name;
}

TEST_F(Confinement, RefusesHiddenFilesUnderAnyName) {
  const fs::path dotted = top.write("own/.environment", "");
  const fs::path brief =
      textFrom([&](wchar_t* text, DWORD size) { return GetShortPathNameW(dotted.c_str(), text, size); });
  EXPECT_FALSE(reaches(brief.filename().string())) << brief;
  ASSERT_TRUE(SetFileAttributesW((own / "lib").c_str(), FILE_ATTRIBUTE_HIDDEN));
  if ((GetFileAttributesW((own / "lib").c_str()) & FILE_ATTRIBUTE_HIDDEN) == 0)
    GTEST_SKIP() << "The disk keeps no attributes";
  EXPECT_FALSE(reaches("lib/noise.glsl"));
  EXPECT_TRUE(hasHiddenAttribute(own / "lib"));
  EXPECT_FALSE(hasHiddenAttribute(own));
}

TEST_F(Confinement, RefusesAJunction) {
  const TempFolder outside;
  outside.write("secret.glsl", "");
  run({"cmd", "/c", "mklink", "/J", top / "own/door", outside.path().string()});
  if (!fs::exists(own / "door/secret.glsl")) GTEST_SKIP() << "Junctions cannot be made here";
  EXPECT_FALSE(reaches("door/secret.glsl"));
  RemoveDirectoryW((own / "door").c_str());
}

TEST_F(Confinement, HoldsForIncludes) {
  const auto including = [&](const std::string& name) {
    const std::string code = "#include \"" + name + "\"\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(1); }";
    return openSource(top.write("own/image.glsl", code)).pick().faults;
  };
  EXPECT_TRUE(including(R"(lib\noise.glsl)").empty());
  for (const std::string& name :
       Words{R"(..\secret.glsl)", secret, R"(\\.\)" + secret, "lib/noise.glsl::$DATA"})
    EXPECT_EQ(std::ranges::count(including(name), "outside-folder", &Diagnostic::id), 1) << name;
}

TEST_F(Confinement, HoldsForMediaFolders) {
  const MediaLibrary media({own / "lib"});
  const auto finds = [&](const std::string& name) {
    return media.has({}, {.kind = ChannelKind::Texture, .media = {name}});
  };
  EXPECT_TRUE(finds("/media/a/noise.glsl"));
  for (const std::string& name :
       Words{"x/noise.glsl::$DATA", "x/" + secret.substr(0, 2) + "noise.glsl", "x/NUL"})
    EXPECT_FALSE(finds(name)) << name;
}

TEST(Paths, KeepTheHostOfANetworkPath) {
  EXPECT_EQ(normalPath(R"(\\server\share\a\..\b)").string(), R"(\\server\share\b)");
  EXPECT_EQ(absolutePath("//server/share/../../b").string(), R"(\\server\share\b)");
  EXPECT_EQ(pathFrom(R"(C:\a)", R"(\\server\share)").string(), R"(\\server\share)");
}

TEST(Paths, ReadStringsAsUtf8) {
  EXPECT_EQ(fs::path("aö海😀b😀").native(), L"aö海😀b😀");
  EXPECT_EQ(fs::path("\xFF.\xE6\xB5").native(), L"\uFFFD.\uFFFD\uFFFD");
}

TEST(Paths, MayBeLongAndInAnyScript) {
  const TempFolder top;
  fs::path folder = top.path();
  while (folder.native().size() < 400) folder /= "шейдеры 海 😀 with a long name";
  fs::create_directories(folder);
  writeFile(folder / "ö.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }");
  EXPECT_THAT(listShaderFiles(top.path()), testing::ElementsAre(folder / "ö.glsl"));
  EXPECT_EQ(openSource(folder.string()).pick().folder, folder);
  EXPECT_EQ(confinedPath(folder, "ö.glsl"), realPath(folder / "ö.glsl"));
}

}  // namespace
}  // namespace mainimage::test
