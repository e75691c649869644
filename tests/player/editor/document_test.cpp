#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include "compat/base/json.h"
#include "compat/base/text.h"
#include "compat/formats/common/channels.h"
#include "compat/glsl/emit/translate.h"
#include "compat/open_source.h"
#include "compat/os/files.h"
#include "player/editor/document/drafts.h"
#include "player/editor/document/open_document.h"
#include "player/editor/document/templates.h"
#include "player/editor/text/text_commands.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class EditorDocument : public testing::Test {
 protected:
  void open(const std::string& path, std::size_t number = 0) {
    load({.open = [=] { return openSource(path); }, .path = path}, number);
  }
  void paste(const std::string& text) {
    load({.open = [=] { return openText(text, "clipboard"); }, .pasted = text}, 0);
  }

  /// Imports the edits, as the player does after each key.
  Shader import() {
    Shader shader = document->editedSource().import([](const std::string& path) { return openSource(path); });
    document->setShader(std::make_shared<const Shader>(shader));
    return shader;
  }

  [[nodiscard]] const DocumentTab& tab(const std::string& title) const {
    return document->tabs().at(std::ranges::find(document->tabs(), title, &DocumentTab::title) -
                               document->tabs().begin());
  }

  void replace(const std::string& title, const std::string& from, const std::string& to) const {
    replaceAllMatches(tab(title).part->buffer, {from, true}, to);
  }

  [[nodiscard]] std::vector<std::string> titles() const {
    std::vector<std::string> all;
    for (const DocumentTab& each : document->tabs()) all.push_back(each.title);
    return all;
  }

  [[nodiscard]] Shader saved() const {
    return openSource(document->source().file.string()).pick(document->source().number);
  }

  TempFolder folder;
  std::unique_ptr<Document> document;

 private:
  void load(Selection selection, std::size_t number) {
    selection.collection = std::make_shared<const Collection>(selection.open());
    selection.number = number > 0 ? number : selection.collection->preferred + 1;
    const auto shader = std::make_shared<const Shader>(selection.collection->pick(selection.number));
    document = openDocument(selection, shader, selection.pasted,
                            [](const fs::path& file) { return isBelow(file, projectFile("samples")); });
    import();
  }
};

constexpr const char* kTwoShadersJson = R"([
  {
    "zebra": 1,
    "renderpass": [
      {
        "type": "image",
        "code": "// first\r\nvoid mainImage(out vec4 o, vec2 p) {}"
      }
    ]
  },
  {
    "Shader": {
      "ver": "0.1",
      "likes": 7,
      "renderpass": [
        {
          "inputs": [
            {
              "id": 30,
              "src": "/media/a/f735bee5b64ef98879dc618b016ecf7939a5756040c2cde21ccb15e69a6e1cfb.png",
              "ctype": "texture",
              "channel": 1,
              "mine": true,
              "sampler": {
                "filter": "linear",
                "wrap": "repeat",
                "vflip": "true"
              }
            }
          ],
          "code": "// 中😀\r\nvoid mainImage(out vec4 o, vec2 p) { o = vec4(1); }",
          "type": "image"
        }
      ]
    }
  }
]
)";

std::string replaced(const std::string& text, const std::string& from, const std::string& to) {
  return std::string(text).replace(text.find(from), from.size(), to);
}

TEST_F(EditorDocument, JsonKeepsEverythingButTheEdit) {
  const std::string path = folder.write("both.json", kTwoShadersJson);
  open(path, 2);
  replace("Image", "vec4(1)", "vec4(2)");
  Channel channel = document->shader()->passes[0].channels[1];
  channel.sampler.filter = Filter::Nearest;
  document->setChannel(0, 1, channel);
  EXPECT_THAT(textOf(import().passes[0].code), HasSubstr("vec4(2)"));
  EXPECT_EQ(peekFile(path), kTwoShadersJson);
  document->save();
  EXPECT_EQ(peekFile(path), replaced(replaced(kTwoShadersJson, "vec4(1)", "vec4(2)"), "linear", "nearest"));
  EXPECT_FALSE(document->isEdited());
}

TEST_F(EditorDocument, AFileKeepsItsEncodingAndLineBreaks) {
  const std::string code = "// caf\xE9\r\n" + mainImageOf("o = vec4(1);");
  for (const std::string& bytes :
       {code, "\xEF\xBB\xBF" + code, std::string("\xFF\xFE/\0/\0-\x4E\r\0\n\0#\0 \0", 16)}) {
    const std::string path = folder.write("shader.glsl", bytes);
    open(path);
    TextBuffer& buffer = document->tabs()[0].part->buffer;
    buffer.replace({2, 2}, "/");
    document->save();
    buffer.undo();
    document->save();
    EXPECT_EQ(peekFile(path), bytes.starts_with("\xFF")
                                  ? bytes
                                  : bytes.substr(0, bytes.find('\n') + 1) +
                                        absl::StrReplaceAll(mainImageOf("o = vec4(1);"), {{"\n", "\r\n"}}));
  }
}

TEST_F(EditorDocument, PassesAndChannelsAreSavedInEveryFormThatHoldsThem) {
  const std::string photo = folder.write("elsewhere/my photo.png", pngOf({1, 1}, {kGreen}));
  const std::array<std::function<void()>, 3> forms = {
      [&] { open(folder.write("a/both.json", kTwoShadersJson), 2); },
      [&] { open(folder.write("b/one.glsl", mainImageOf(""))); },
      [&] { paste(shaderTemplates().front().code); }};
  for (const auto& start : forms) {
    start();
    document->addCommon();
    const std::size_t buffer = document->addPass(PassKind::Buffer);
    const std::size_t image = *tab("Image").pass;
    document->setChannel(image, 0, channelFromOption("keyboard"));
    document->setChannel(image, 0, {.kind = ChannelKind::Buffer, .sampler = {Filter::Nearest}});
    document->setChannel(image, 1, channelFromOption("Uffizi Gallery"));
    document->setChannel(image, 2, channelFromOption("wood"));
    document->setChannel(buffer, 1, channelFromOption(photo));
    document->setChannel(buffer, 2, channelFromOption("mic"));
    document->removePass(document->addPass(PassKind::Sound));
    import();
    EXPECT_THAT(titles(), ElementsAre("Common", "Buffer A", "Image"));
    EXPECT_EQ(document->shader()->passes[*tab("Buffer A").pass].channels[1].media.path, photo);
    document->source().isOnDisk ? document->save() : document->saveCopy(folder.path(), "new");

    const Shader shader = saved();
    ASSERT_THAT(shader.faults, testing::IsEmpty());
    ASSERT_EQ(shader.passes.size(), 2);
    EXPECT_EQ(shader.passes[0].channels[0],
              (Channel{.kind = ChannelKind::Buffer, .sampler = {Filter::Nearest}}));
    EXPECT_EQ(shader.passes[0].channels[1], channelFromOption("Uffizi Gallery"));
    EXPECT_EQ(shader.passes[0].channels[2], channelFromOption("Wood"));
    EXPECT_EQ(shader.passes[0].channels[3].kind, ChannelKind::Unbound);
    EXPECT_EQ(shader.passes[1].channels[0].kind, ChannelKind::Buffer);
    EXPECT_EQ(MediaLibrary().read(shader, shader.passes[1].channels[1]).size(), 1);
    EXPECT_EQ(shader.passes[1].channels[2].kind, ChannelKind::Microphone);
    EXPECT_FALSE(document->isEdited());
  }
  EXPECT_EQ(Json::parse(peekFile(folder / "a/both.json"))[1]["Shader"]["renderpass"][2]["outputs"][0]["id"],
            257)
      << "the API's layout";
}

TEST_F(EditorDocument, CodeInANewPassIsSavedAfterTheImageTabIsOverwritten) {
  open(folder.write("one.glsl", mainImageOf("")));
  document->addPass(PassKind::Buffer);
  import();
  const std::string name = tab("Buffer A").part->name;
  replace("Buffer A", "spot", "mine");
  TextBuffer& image = tab("Image").part->buffer;
  image.replace({0, image.text().size()}, mainImageOf("o = vec4(1);"));
  import();
  document->save();
  EXPECT_THAT(peekFile(document->source().folder / name), HasSubstr("mine"));
}

TEST_F(EditorDocument, ASamplerChangesWithoutTheLineThatNamesItsSource) {
  open(folder.write("shader.glsl", "// Title\n#iChannel0 'self' // Trails\n#iChannel0::WrapMode 'Clamp'\n" +
                                       mainImageOf("")));
  Channel channel = document->shader()->passes[*tab("Image").pass].channels[0];
  channel.sampler = {Filter::Mipmap, Wrap::Repeat};
  document->setChannel(*tab("Image").pass, 0, channel);
  EXPECT_EQ(tab("Image").part->buffer.text(),
            "// Title\n#iChannel0 'self' // Trails\n#iChannel0::MinFilter \"LinearMipMapLinear\"\n" +
                mainImageOf(""));
}

TEST_F(EditorDocument, AHalfTypedLineIsAnErrorAndNotProse) {
  open(folder.write("shader.glsl", "\n" + mainImageOf("")));
  tab("Image").part->buffer.replace({0, 0}, "hello there world");
  const Shader shader = import();
  EXPECT_EQ(translateWithRecovery(shader, shader.passes[0]).errors.at(0).location.line, 1);
}

TEST_F(EditorDocument, EveryDialectSampleIsEditedInItsOwnForm) {
  fs::copy(projectFile("samples/dialects"), folder / "dialects", fs::copy_options::recursive);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "dialects")) {
    open(entry.path().string());
    const std::string dialect = document->shader()->dialect;
    TextBuffer& buffer = document->tabs().front().part->buffer;
    buffer.replace({buffer.text().size(), buffer.text().size()}, "// edited\n");
    EXPECT_EQ(import().dialect, dialect);
    document->save();
    EXPECT_EQ(peekFile(document->source().folder / document->tabs().front().part->name), buffer.text());
    EXPECT_EQ(saved().dialect, dialect);
  }
}

TEST_F(EditorDocument, EveryTemplateTranslates) {
  for (const ShaderTemplate& each : shaderTemplates()) {
    document = newDocument(each.code);
    import();
    for (const PassKind kind : {PassKind::Buffer, PassKind::Cubemap, PassKind::Sound})
      document->addPass(kind);
    const Shader shader = import();
    EXPECT_GE(shader.passes.size(), 4);
    for (const Pass& pass : shader.passes) EXPECT_NO_THROW((void)translate(shader, pass)) << each.name;
  }
}

TEST_F(EditorDocument, ASampleIsSavedAsACopyWithAllItsFiles) {
  open(projectFile("samples/pond"));
  EXPECT_THAT(titles(), ElementsAre("Common", "Buffer A", "Image"));
  ASSERT_TRUE(document->source().savesAsCopy);
  replace("Common", "270.", "135.");
  document->saveCopy(folder.path(), "pond");
  EXPECT_THAT(peekFile(folder / "pond/common.glsl"), HasSubstr("135."));
  EXPECT_EQ(saved().passes.size(), 2);
}

TEST_F(EditorDocument, ASketchIsEditedInItsOwnFiles) {
  fs::copy(projectFile("samples/dialects/orbits"), folder / "orbits");
  open(folder / "orbits");
  EXPECT_THAT(titles(), testing::UnorderedElementsAre("orbits.frag", "orbits.vert", "sketch.js"));
  EXPECT_FALSE(document->storesPasses());
  replace("orbits.frag", "void main", "/* edited */ void main");
  EXPECT_THAT(textOf(import().passes[0].code), HasSubstr("edited"));
  document->save();
  EXPECT_THAT(textOf(saved().passes[0].code), HasSubstr("edited"));
}

TEST_F(EditorDocument, APastedPageGivesTheProgramOnTheScreen) {
  paste("[Home] Step one is red.\n\n```\n" + mainImageOf("o = vec4(1, 0, 0, 1);") +
        "\n```\nStep two is green, as you can see.\n\n```\n" + mainImageOf("o = vec4(0, 1 &lt; 2, 0, 1);") +
        "\n```\nThanks for reading.\n");
  document->saveCopy(folder.path(), "pasted");
  const std::string text = peekFile(folder / "pasted.glsl");
  EXPECT_THAT(text, HasSubstr("1 < 2"));
  EXPECT_THAT(text, Not(containsPattern("Step|1, 0, 0|Thanks")));
}

TEST_F(EditorDocument, EveryPastedTutorialProgramGivesTheSameShaderOnceSaved) {
  SKIP_WITHOUT_SHARED();
  for (const fs::directory_entry& entry : fs::directory_iterator(sharedFile("tutorials"))) {
    const std::string text = peekFile(entry.path());
    const Shader original = openText(text, "clipboard").pick();
    paste(text);
    document->saveCopy(folder.path(), entry.path().stem().string());
    const Shader shader = saved();
    EXPECT_EQ(shader.dialect, original.dialect) << entry.path();
    EXPECT_EQ(trim(textOf(shader.passes[0].code)), trim(textOf(original.passes[0].code))) << entry.path();
  }
}

TEST_F(EditorDocument, AChangeFromOutsideLosesNeitherSidesEdits) {
  const std::string path = folder.write("shader.glsl", mainImageOf("o = vec4(1);"));
  open(path);
  DocumentPart& part = *tab("Image").part;
  folder.write("shader.glsl", mainImageOf("o = vec4(2);"));
  document->syncWithDisk();
  EXPECT_THAT(part.buffer.text(), HasSubstr("vec4(2)"));

  replace("Image", "(2)", "(3)");
  folder.write("shader.glsl", mainImageOf("o = vec4(4);"));
  EXPECT_THROW(document->save(), InputError);
  EXPECT_THAT(peekFile(path), HasSubstr("vec4(4)"));
  document->resolveConflict(part, false);
  EXPECT_THAT(part.buffer.text(), HasSubstr("vec4(4)"));
  part.buffer.undo();
  document->save();
  EXPECT_THAT(peekFile(path), HasSubstr("vec4(3)"));
}

TEST_F(EditorDocument, AnEditedPassOutlivesItsRemovalFromTheFile) {
  open(folder.write("shader.json", feedbackJson("o = vec4(1);", "")));
  replace("Buffer A", "vec4(1)", "vec4(2)");
  folder.write("shader.json", kTwoShadersJson);
  EXPECT_THROW(document->save(), InputError);
  document->saveCopy(folder.path(), "mine");
  EXPECT_THAT(peekFile(folder / "mine.json"), HasSubstr("vec4(2)"));
}

TEST_F(EditorDocument, ADraftRestoresTheEditsEvenIfTheFileHasChangedOrGone) {
  for (const auto& [name, text] : {std::pair<std::string, std::string>("both.json", kTwoShadersJson),
                                   {"one.glsl", mainImageOf("o = vec4(1);")}}) {
    const std::string path = folder.write(name, text);
    open(path, name == "both.json" ? 2 : 1);
    Draft draft;
    replace("Image", "vec4(1)", "vec4(5)");
    document->addPass(PassKind::Buffer);
    draft.update(*document);
    ASSERT_EQ(listDrafts(&document->source()).size(), 1);
    const auto restore = [&] {
      document = restoreDraft(draft.file()).document;
      const Shader shader = import();
      EXPECT_THAT(textOf(shader.passes.at(0).code), HasSubstr("vec4(5)"));
      EXPECT_EQ(shader.passes.size(), 2);
    };
    restore();
    EXPECT_FALSE(tab("Image").part->hasConflict);
    folder.write(name, replaced(text, "vec4(1)", "vec4(6)"));
    restore();
    EXPECT_TRUE(tab("Image").part->hasConflict);
    fs::remove(path);
    restore();
    document->saveCopy(folder.path(), "rescued");
    EXPECT_EQ(saved().passes.size(), 2);
    const fs::path file = draft.file();
    draft.update(*document);
    EXPECT_FALSE(exists(file));
  }
}

}  // namespace
}  // namespace mainimage::test
