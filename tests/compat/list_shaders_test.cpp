#include "compat/list_shaders.h"

#include <gmock/gmock.h>

#include "compat/formats/formats.h"
#include "compat/open_source.h"
#include "runtime/port/porter.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class ListShaders : public testing::Test {
 protected:
  std::vector<std::string> listing() {
    std::vector<std::string> names;
    for (const fs::path& file : listShaderFiles(folder.path(), &skipped))
      names.push_back(file.lexically_relative(folder.path()).generic_string());
    return names;
  }

  TempFolder folder;
  Diagnostics skipped;
  std::string code = "void mainImage(out vec4 o, in vec2 p) { o = vec4(1); }\n";
};

TEST_F(ListShaders, ContentDecidesWhereTheExtensionDoesNot) {
  for (const char* name :
       {"a.fsh", "b.txt", "c", "d.toy", "a.fsh~", "README.txt", ".hidden/e.glsl", "node_modules/f.glsl"})
    folder.write(name, code);
  folder.write("broken.frag", "not code");
  folder.write("truncated.json", R"({"Shader": {"ver")");
  folder.write("package.json", R"({"name": "x", "keywords": ["Shader"]})");
  folder.write("todo.txt", "Buy milk.");
  folder.write("post.md", "# It's a shader\n```\n" + code + "```");
  folder.write("quad.vsh", "void main() { gl_Position = vec4(0); }");
  EXPECT_THAT(listing(), ElementsAre("a.fsh", "b.txt", "broken.frag", "c", "d.toy", "truncated.json"));
  const auto names = [](const char* name) { return testing::Field(&Diagnostic::message, HasSubstr(name)); };
  EXPECT_THAT(skipped, ElementsAre(names("package.json"), names("post.md"), names("todo.txt")));
}

TEST_F(ListShaders, FollowsLinksToFoldersOnce) {
  const TempFolder elsewhere;
  elsewhere.write("a.glsl", code);
  folder.write("real/b.glsl", code);
  if (!folder.link("linked", elsewhere.path())) GTEST_SKIP() << "Links cannot be made.";
  folder.link("alias", "real");
  elsewhere.link("back", folder.path());
  folder.link("up", "..");
  EXPECT_THAT(listing(), ElementsAre("linked/a.glsl", "real/b.glsl"));
}

TEST_F(ListShaders, APortHidesNoOtherShaderOfItsFolder) {
  folder.write("sub/b.frag", code);
  for (const std::string& header : {std::string(), std::string("#iChannel0 \"self\"\n")}) {
    for (const char* target : {"folder", "glsl", "p5", "webgl", "shadertoy"}) {
      const std::string original = folder.write("a.glsl", header + code);
      const Port port = findFormat(target)->writer.write(openSource(original).pick(), {}, {});
      savePort(port.files, folder.path(), false);
      const bool hasManifest = port.files.contains("manifest.json");
      EXPECT_THAT(listing(), testing::UnorderedElementsAre(
                                 "a.glsl", "sub/b.frag", hasManifest ? "manifest.json" : port.entry.string()))
          << target;
      for (const auto& file : port.files) fs::remove(folder.path() / file.first);
    }
  }
}

TEST_F(ListShaders, AProjectComesFirstAndKeepsItsLibraries) {
  folder.write("a.glsl", code);
  folder.write("image.glsl", "// @mainimage format 1\n// @mainimage title \"Unpacked\"\n" + code);
  folder.write("lib/unused.glsl", "float noise(vec2 p);");
  EXPECT_THAT(listing(), ElementsAre("a.glsl", "image.glsl"));
  EXPECT_EQ(openSource(folder.path().string()).pick().info.title, "Unpacked");
}

}  // namespace
}  // namespace mainimage::test
