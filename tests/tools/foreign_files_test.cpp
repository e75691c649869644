// Files as other systems save and name them, through the whole program.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <utf8.h>

#include <filesystem>
#include <map>

#include "compat/base/json.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/glsl/emit/translate.h"
#include "compat/open_source.h"
#include "compat/os/files.h"
#include "tests/support/drawing.h"
#include "tests/support/process.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;
using Editor = std::function<std::string(const std::string&)>;

Editor replacing(const char* pattern, const std::string& replacement) {
  return [=](const std::string& text) {
    return Pattern(pattern).replace(text, [&](const Match&) { return replacement; });
  };
}

std::string withCrLf(const std::string& text) {
  return replacing("\n", "\r\n")(text);
}

std::string asUtf16(const std::string& text, bool isBigEndian) {
  std::string bytes;
  for (const char16_t unit : utf8::utf8to16("\uFEFF" + withCrLf(text))) {
    bytes += static_cast<char>(isBigEndian ? unit >> 8 : unit);
    bytes += static_cast<char>(isBigEndian ? unit : unit >> 8);
  }
  return bytes;
}

std::map<std::string, Editor> encodings() {
  return {{"CRLF", withCrLf},
          {"BOM", [](const std::string& text) { return "\uFEFF" + withCrLf(text); }},
          {"UTF-16LE", [](const std::string& text) { return asUtf16(text, false); }},
          {"UTF-16BE", [](const std::string& text) { return asUtf16(text, true); }}};
}

/// All that decides the image, or the first error.
std::string substanceOf(const fs::path& source) {
  const Shader shader = openSource(source.string()).pick();
  std::string substance = shader.dialect;
  for (const Pass& pass : shader.passes) substance += translate(shader, pass).body;
  for (const auto& [name, binding] : shader.uniforms)
    substance +=
        fmt::format("{} {} {}\n", name, static_cast<int>(binding.semantic), Json(binding.constant).dump());
  return substance;
}

TEST(WindowsEditors, ChangeNoKindOfShader) {
  std::map<std::string, Editor> editors = encodings();
  editors["Windows-1252"] = replacing(";\n", "; // caf\xE9 \x93\x80\x94 \xE9\r\n");
  // The second byte of this character is a backslash, which must not join the next line to the comment.
  editors["Shift JIS"] = replacing(";\n", "; // \x95\x5C\r\n");
  for (const char* sample : {"julia.glsl", "pond", "dialects/orbits", "dialects/aurora.frag",
                             "dialects/lantern.p5.js", "dialects/silk.twigl.glsl", "dialects/tiles.shader"}) {
    const fs::path original = fs::path(projectFile("samples")) / sample;
    const std::string expected = substanceOf(original);
    for (const auto& [name, save] : editors) {
      const TempFolder folder;
      fs::copy(original, folder / "copy");
      for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
        if (entry.is_regular_file()) writeFile(entry, save(readFile(entry)));
      }
      EXPECT_TRUE(substanceOf(folder / "copy") == expected) << sample << " in " << name;
    }
  }
}

TEST(WindowsEditors, ChangeNoKindOfData) {
  const std::string shader =
      Json::parse(feedbackJson("o.x = 1.;", "o = vec4(level, iMouse.x / 255., 0, 1);")).dump(2);
  for (const auto& [name, save] : encodings()) {
    const TempFolder folder;
    const ProcessResult outcome = runMainimage(
        {"render", folder.write("a.json", save(replacing("void ", "uniform float level; void ")(shader))),
         "--uniforms", folder.write("b.json", save("{\n\"level\": 0.2\n}\n")), "--replay",
         folder.write("c.jsonl", save("{\"mainimage-recording\":1}\n{\"mouse\":[65,0,0,0]}\n")), "-o", "-"});
    EXPECT_EQ(outcome.out, std::string("\x33\x41\0\xFF", 4)) << name << outcome.err;
  }
}

TEST(WindowsEditors, KeepTheLineOfAnError) {
  for (const auto& [name, save] : encodings()) {
    const Shader shader = importBytes(save("// é\n\n" + mainImageOf("o = missing;")), {"a.glsl"}).pick();
    EXPECT_THAT([&] { (void)translate(shader, shader.passes.front()); },
                testing::ThrowsMessage<ShaderError>(testing::HasSubstr("line 3")))
        << name;
  }
}

TEST(OddPaths, ServeAsAnyOther) {
  const std::string odd = allowedName("my \"x\" 'y' 100% %20 %s {0} $HOME;a:b, 波 Ж \xE9");
  const TempFolder temporary;
  const auto within = [&](const char* extension) { return temporary / (odd + '/' + odd + extension); };
  fs::create_directory(temporary / odd);
  writeFile(within(".glsl"), mainImageOf("o = texture(iChannel0, p) + texture(iChannel1, p);"));
  writeFile(within(".png"), pngOf({1, 1}, {kGreen}));
  const auto succeeds = [&](const Words& words) {
    const ProcessResult outcome = runMainimage(
        words, {.environment = {"XDG_CACHE_HOME=" + within(" cache"), "TMPDIR=" + temporary / odd}});
    EXPECT_EQ(outcome.status, 0) << words[0] << ": " << outcome.err;
    return outcome.out;
  };
  succeeds({"port", within(".glsl"), "--channel0", within(".png"), "--to", "folder", "-o", within(" port")});
  succeeds({"port", within(" port"), "--to", "shadertoy", "-o", within(" site")});
  EXPECT_EQ(parseJson(succeeds({"check", within(" site"), "--json"}))["ok"], true);
  succeeds({"render", within(" site"), "--size", "16x16", "--frames", "2", "-o", within(".mp4")});
  succeeds({"render", within(".glsl"), "--channel1", within(".mp4"), "--size", "1x1", "--frames", "1", "-o",
            within("%02d.png")});
  EXPECT_GT(pixelOf(readImageFile(within("00.png")))[1], 250);
}

TEST(ControlCharacters, NeverReachTheTerminal) {
  const std::string escapes = "\x1B[2J\a\r\b\u009B\u202E";
  const TempFolder folder;
  Json json = Json::parse(feedbackJson("", "o = texture(iChannel1, p);"));
  json["info"] = {{"id", escapes}, {"name", escapes}, {"username", escapes}, {"description", escapes}};
  json["renderpass"][0]["inputs"].push_back({{"channel", 1}, {"type", "texture"}, {"filepath", escapes}});
  const std::string name = allowedName(escapes);
  const std::string titled = folder.write(name + "/" + name + ".json", json.dump());
  const std::string broken = folder.write(name + "/" + name + ".glsl", mainImageOf("/*\x1B[2J*/ \x1B"));
  for (const Words& words : std::vector<Words>{
           {"check", folder / name},
           {"check", folder / name, "--json"},
           {"bench", titled, broken, "--size", "1x1", "--frames", "1"},
           {"render", titled, "-o", folder / "a.png"},
           {"render", titled, "-o", escapes},
           {"render", titled, broken, "-o", folder / "a.png"},
           {"render", titled, "--media", escapes, "-o", folder / "a.png"},
           {"compare", titled, broken, "--size", "1x1"},
           {"port", folder / name, "--all", "--to", "folder", "-o", folder / (name + "port")}}) {
    const ProcessResult outcome = runMainimage(words);
    const std::string printed = outcome.out + outcome.err;
    EXPECT_FALSE(printed.empty());
    EXPECT_EQ(printed.find('\r'), std::string::npos);
    for (const std::string_view line : splitLines(printed)) EXPECT_EQ(line, printable(line)) << words[0];
  }
}

}  // namespace
}  // namespace mainimage::test
