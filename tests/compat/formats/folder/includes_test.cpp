#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "compat/base/code_text.h"
#include "compat/list_shaders.h"
#include "compat/open_source.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;

constexpr const char* kLeaf = "vec4 leaf() { return vec4(0, 1, 0, 1); }\n";

class Includes : public DrawingTest {
 protected:
  [[nodiscard]] Shader open(const std::string& name, const std::string& text,
                            const ImportOptions& importing = {}) const {
    return openSource(folder.write(name, text), importing).pick();
  }

  TempFolder folder;
};
INSTANTIATE_TEST_SUITE_P(, Includes, testing::Values(Driver{"Es", gl::ApiChoice::Es, Stage::Fragment}));

TEST_P(Includes, GuardsAndPragmaOnceEndRepeatsAndCycles) {
  folder.write("a.glsl", std::string("#pragma once\n#include <lib/b.glsl>\n") + kLeaf);
  folder.write(
      "lib/b.glsl",
      "#if !defined(B)\n#define B\n#include \"../a.glsl\"\n#pragma include \"b.glsl\"\nfloat b;\n#endif\n");
  EXPECT_EQ(colorOf(open("s.glsl", "#include <a.glsl>\n#include \"lib/b.glsl\"\n#include \"./a.glsl\"\n" +
                                       mainImageOf("o = leaf() + b;"))),
            kGreen);
}

TEST_P(Includes, AFileWithoutAGuardIsReadAgain) {
  folder.write("step.glsl", "#ifdef ON\no.g += .5;\n#endif\n");
  const std::string step = "\n#include \"step.glsl\"\n";
  EXPECT_EQ(colorOf(open("s.glsl", mainImageOf(step + step + step + "#define ON" + step + step + "#undef ON" +
                                               step + "o.r = o.g - 1.;"))),
            kGreen);
}

TEST_P(Includes, EachBranchOfABufferGetsItsOwnCopy) {
  folder.write("leaf.glsl", std::string("#pragma once\n") + kLeaf);
  EXPECT_EQ(colorOf(open("s.frag",
                         "uniform sampler2D u_buffer0;\n#ifndef BUFFER_0\n#include \"leaf.glsl\"\n"
                         "void main() { gl_FragColor = leaf() * texture2D(u_buffer0, vec2(.5)); }\n#else\n"
                         "#include \"leaf.glsl\"\nvoid main() { gl_FragColor = leaf(); }\n#endif\n")),
            kGreen);
}

TEST_P(Includes, ALibraryWithIncludesOutsideItsGuardsDefinesEachFileOnce) {
  constexpr int kFiles = 40;
  std::mt19937 random(17);
  for (int file = 0; file < kFiles; ++file) {
    std::string text;
    for (int other = file + 1; other < kFiles; ++other) {
      if (random() % 3 == 0 || other == kFiles - 1 || file == 0)
        text += fmt::format("#include \"{}.glsl\"\n", other);
    }
    folder.write(fmt::format("{}.glsl", file),
                 text + fmt::format("#ifndef G{0}\n#define G{0}\nfloat v{0} = 1.;\n#endif\n", file));
  }
  const Shader shader = open("s.glsl", "#include \"0.glsl\"\n" + mainImageOf("o.g = v0 * v39;"));
  EXPECT_EQ(countWord(textOf(shader.passes[0].code), "float"), kFiles);
  EXPECT_EQ(colorOf(shader), kGreen);
}

TEST_P(Includes, WorkInAVertexShader) {
  folder.write("leaf.glsl", kLeaf);
  folder.write("s.vert",
               "#version 330\n#ifndef GL_ES\n#include <leaf.glsl>\n#endif\nin vec4 position; out Data { vec4 "
               "tint; } data;\n"
               "void main() { data.tint = leaf(); gl_Position = position; }");
  const Shader shader = open(
      "s.frag", "#version 330\nin Data { vec4 tint; } given; out vec4 c; void main() { c = given.tint; }");
  EXPECT_EQ(colorOf(shader), kGreen);
  EXPECT_EQ(shader.files.size(), 3);
}

TEST_P(Includes, OnlyARootAllowsASharedFolder) {
  folder.write("lib/leaf.glsl", kLeaf);
  folder.write("lib/white.png", pngOf({1, 1}, {{255, 255, 255, 255}}));
  folder.write(".private/leaf.glsl", kLeaf);
  const auto shaderWith = [](const std::string& path) {
    return fmt::format("#include {}\n#iChannel0 \"file://../lib/white.png\"\n{}", path,
                       mainImageOf("o = leaf() * texture(iChannel0, p);"));
  };
  EXPECT_THAT(open("own/s.glsl", shaderWith("\"../lib/leaf.glsl\"")).faults.at(0).message,
              HasSubstr("--root"));
  for (const std::filesystem::path& root : {folder.path(), folder.path() / "lib"})
    EXPECT_EQ(colorOf(open("own/s.glsl", shaderWith("\"../lib/leaf.glsl\""), {.root = root})), kGreen);
  EXPECT_EQ(colorOf(open("own/s.glsl", shaderWith("<lib/leaf.glsl>"), {.root = folder.path()})), kGreen);
  for (const char* path : {"\"../.private/leaf.glsl\"", "\"../../leaf.glsl\""})
    EXPECT_EQ(open("own/s.glsl", shaderWith(path), {.root = folder.path()}).faults.at(0).id,
              "outside-folder");
}

constexpr const char* kShowChannel0 = "o = texelFetch(iChannel0, ivec2(p), 0);";

TEST_P(Includes, TabsInFilesAreOneShader) {
  folder.write("common.glsl", kLeaf);
  folder.write("bufferA.glsl", mainImageOf("o = leaf().grba;"));
  folder.write("Buffer B.glsl", mainImageOf(std::string(kShowChannel0) + "o = o.grba;"));
  const Shader shader = open("image.glsl", mainImageOf(std::string(kShowChannel0) + "o *= leaf();"));
  EXPECT_EQ(colorOf(shader), kGreen);
  EXPECT_THAT(shader.notes.at(0).message, HasSubstr("iChannel0 of Image is Buffer B"));
  EXPECT_EQ(listShaderFiles(folder.path()).size(), 1);
  for (const char* choice : {"// iChannel0: Buffer A\n", "// @mainimage iChannel0 \"Buffer A\"\n"})
    EXPECT_EQ(colorOf(open("image.glsl", choice + mainImageOf(kShowChannel0))), kRed) << choice;
}

TEST_P(Includes, ACommonFileThatClashesIsLeftOut) {
  folder.write("common.glsl", kLeaf);
  EXPECT_EQ(colorOf(open("image.glsl", kLeaf + mainImageOf("o = leaf();"))), kGreen);
}

TEST_P(Includes, TabsUnderHeadingsAreOneShader) {
  const std::string buffer = mainImageOf("o = leaf();");
  const std::string image = mainImageOf(kShowChannel0);
  for (const std::string& text :
       {fmt::format("// Common\n{}// Buffer A\n{}\n// Image\n{}", kLeaf, buffer, image),
        fmt::format("{}/* ==== IMAGE ==== */\n{}\n//--- Buf B tab ---\n{}", kLeaf, image, buffer),
        fmt::format("/*\n * Buffer A (the leaf)\n */\n{}{}\n/* Image: shows it\n */\n{}", kLeaf, buffer,
                    image),
        fmt::format("{}//\u00A0Buffer\u00A0A\n{}\n//\u00A0Image\n\u00A0{}", kLeaf, buffer, image),
        fmt::format("### Common\n```glsl\n{}```\n### Buffer A\n```\n{}\n```\nImage:\n{}", kLeaf, buffer,
                    image)})
    EXPECT_EQ(colorOf(openText(text, "paste").pick()), kGreen) << text;
}

}  // namespace
}  // namespace mainimage::test
