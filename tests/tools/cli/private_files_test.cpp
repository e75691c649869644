// A downloaded shader must not get other files of its folder into a port or a message.
#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compat/formats/common/code_files.h"
#include "compat/formats/formats.h"
#include "compat/list_shaders.h"
#include "compat/os/files.h"
#include "tests/support/drawing.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

class PrivateFiles : public testing::Test {
 protected:
  PrivateFiles() {
    folder.write("in/.private/key.glsl", "float canary;");
    folder.write("in/notes.txt", "canary=hunter2");
    folder.write("in/other.glsl", "float canary;");
    folder.link("in/to-hidden.glsl", ".private/key.glsl");
    folder.link("in/to-notes.glsl", "notes.txt");
  }

  /// Ports the file, expects the canary neither in the output nor in the port, and returns the exit status.
  int port(const std::string& name, const std::string& text, std::string_view target = "folder") const {
    const std::string out = folder / "out";
    fs::remove_all(out);
    const ProcessResult result = runMainimage(
        {"port", folder.write("in/" + name, text), "--to", std::string(target), "-o", out, "--no-check"});
    std::string written = result.out + result.err;
    for (const fs::path& file : listFilesBelow(out)) written += readFile(file);
    EXPECT_THAT(written, Not(HasSubstr("canary"))) << text;
    EXPECT_THAT(written, Not(HasSubstr(absl::Base64Escape("canary")))) << text;
    return result.status;
  }

  TempFolder folder;
  std::string image = "void mainImage(out vec4 o, in vec2 p) { o = vec4(1); }\n";
  std::string lab =
      "Shader \"a\" { SubShader { Pass { CGPROGRAM\n#pragma vertex v\n#pragma fragment f\n@\n"
      "float4 v(float4 p : POSITION) : SV_POSITION { return p; }\n"
      "float4 f() : SV_Target { return 1; }\nENDCG } } }";
};

TEST_F(PrivateFiles, AnInactiveIncludeIsLeftOutOfEveryTarget) {
  const std::string code =
      "#if 0\n#include \".private/key.glsl\"\n#endif\n#define ON\n#ifndef ON\n#include "
      "\"other.glsl\"\n#endif\n" +
      image;
  for (const Format* format : allFormats()) {
    if (format->writer.write == nullptr) continue;
    EXPECT_EQ(port("a.glsl", code, format->name), 0) << format->name;
  }
  EXPECT_EQ(port("a.shader", lab.replace(lab.find('@'), 1, "#if 0\n#include \"notes.txt\"\n#endif")), 0);
}

TEST_F(PrivateFiles, NoFormatReadsHiddenFilesOrOtherTextAsCode) {
  for (const char* file : {".private/key.glsl", "to-hidden.glsl", "notes.txt", "to-notes.glsl"}) {
    const std::string include = fmt::format("#include \"{}\"\n", file);
    EXPECT_NE(port("a.glsl", "#define DROP(x)\nDROP(\n" + include + ")\n" + image), 0);
    EXPECT_NE(port("a.glsl", fmt::format("#iChannel0 \"file://{}\"\n", file) + image), 0);
    EXPECT_NE(port("a.shader", std::string(lab).replace(lab.find('@'), 1, include)), 0);
    EXPECT_NE(port("a.js", fmt::format("function preload() {{ loadShader('a.vert', '{}'); }}", file)), 0);
    EXPECT_NE(
        port("a.json",
             fmt::format(R"({{"format": "mainimage-passes", "version": 1, "passes": [{{"file": "{}"}}]}})",
                         file)),
        0);
  }
}

TEST_F(PrivateFiles, OtherFilesDoNotPassAsMedia) {
  for (const char* face : {"e", "w", "u", "d", "n", "s"})
    folder.write(fmt::format("in/sky_{}.png", face), "canary=hunter2");
  for (const char* target : {"folder", "shadertoy", "glsl", "webgl"}) {
    port("a.glsl", "#iChannel0 \"file://notes.txt\"\n#iChannel0::Type \"Music\"\n" + image, target);
    port("a.glsl", "#iChannel0 \"file://sky_{}.png\"\n#iChannel0::Type \"CubeMap\"\n" + image, target);
  }
}

TEST_F(PrivateFiles, APortListsWhatItContains) {
  folder.write("in/photo.png", pngOf({1, 1}, {kRed}));
  const std::string source =
      folder.write("in/a.glsl", "#iChannel0 \"file://photo.png\"\n#include \"other.glsl\"\n" + image);
  EXPECT_THAT(
      runMainimage({"port", source, "--to", "webgl", "-o", folder / "out", "--no-check"}).err,
      testing::AllOf(HasSubstr("contains code from other.glsl"), HasSubstr("contains a copy of photo.png")));
}

TEST(ShaderCode, IsToldFromOtherText) {
  for (const char* code : {"", "#define PI 3.14 // It's close.",
                           "#pragma once\n#include \"a.h\"\nfloat f(vec2 p) { return p.x; }",
                           "#ifndef A\n#define A(x) \\\n  x\nuniform highp mat3x2 m;\n#endif"})
    EXPECT_TRUE(looksLikeShaderCode(code)) << code;
  for (const char* text :
       {"hunter2", "// hunter2", "Server=a;Password=b;", "# Keys\nint a;", "#define KEY \"abc\"",
        "1,2,3\n4,5,6", "{\"float x\": \";\"}", "We float the idea that it is a secret; keep it."})
    EXPECT_FALSE(looksLikeShaderCode(text)) << text;
}

}  // namespace
}  // namespace mainimage::test
