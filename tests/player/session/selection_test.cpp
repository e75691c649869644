#include "player/session/selection.h"

#include <gmock/gmock.h>

#include "compat/os/temporary_file.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

TEST(LoadSelection, ListsCodeAndMissingMediaToWatchButNotWhatIsEmbedded) {
  const gl::HeadlessContext context;
  const TempFolder folder;
  Shader shader = snippetOf(mainImageOf("o = texture(iChannel0, p) + texture(iChannel1, p);"));
  shader.folder = std::filesystem::canonical(folder.path());
  shader.files = {shader.folder / "code.glsl"};
  shader.passes[0].channels = {
      {{ChannelKind::Texture, 0, {"inside.png"}}, {ChannelKind::Texture, 0, {"later.png"}}}};
  shader.embedded["inside.png"] = std::make_shared<const EmbeddedFile>(pngOf({1, 1}, {kGreen}));

  const LoadResult load =
      loadSelection({.open = [&] { return collectionOf(shader); }}, context.device(), {}, {});
  ASSERT_NE(load.shader, nullptr);
  EXPECT_NE(load.shader->passes[0].files[0], nullptr);
  EXPECT_THAT(load.files, testing::ElementsAre(shader.folder / "code.glsl", shader.folder / "later.png"));
}

}  // namespace
}  // namespace mainimage::test
