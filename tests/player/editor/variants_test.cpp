#include <gmock/gmock.h>

#include <random>

#include "compat/glsl/editing/live_value.h"
#include "compat/glsl/editing/preview.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/open_source.h"
#include "player/editor/live/live_literal.h"
#include "player/editor/text/text_commands.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

TEST(EditorVariants, CompileForRandomNamesAndNumbersOfRealShaders) {
  SKIP_WITHOUT_SHARED();
  const gl::HeadlessContext context(gl::ApiChoice::Core);
  const auto compiles = [&](const TranslatedPass& pass) {
    return gl::FullscreenProgram(context.device(), {}, pass, {}).finish().empty();
  };
  const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(sharedFile("corpus/json")),
                                              {});
  std::mt19937 random(19);
  int numbers = 0;
  int liveNumbers = 0;
  int previews = 0;
  for (const std::filesystem::path& file : files) {
    if (random() % 8 != 0) continue;
    const Shader shader = openSource(file.string()).pick();
    const DocumentPart part{"Image", TextBuffer(withLineFeeds(textOf(imagePassOf(shader).code)))};
    const std::span<const CodeToken> all = part.buffer.tokensUpTo(part.buffer.text().size());
    std::vector<CodeToken> tokens(all.begin(), all.end());
    std::ranges::shuffle(tokens, random);
    if (const auto name = std::ranges::find(tokens, TokenStyle::Name, &CodeToken::style);
        name != tokens.end()) {
      const CodeRange range = codeRangeOf(part, name->range());
      const std::optional<PreviewPass> preview = translatePreview(shader, range);
      EXPECT_TRUE(!preview || compiles(preview->translated))
          << file << ' ' << range.text << " in " << range.lineText;
      previews += preview ? 1 : 0;
    }
    const auto token = std::ranges::find(tokens, TokenStyle::Number, &CodeToken::style);
    const auto number = token == tokens.end() ? std::nullopt : findNumberAt(part.buffer, token->begin);
    if (!number || !number->readFrom(kLiveUniform)) continue;
    ++numbers;
    try {
      const Shader live =
          withLiveValue(shader, codeRangeOf(part, number->range), *number->readFrom(kLiveUniform));
      liveNumbers += compiles(translate(live, imagePassOf(live))) ? 1 : 0;
    } catch (const ShaderError&) {
      continue;  // GLSL needs a constant there.
    }
  }
  EXPECT_GT(previews, 25);
  EXPECT_GT(liveNumbers, 0.9 * numbers);
}

}  // namespace
}  // namespace mainimage::test
