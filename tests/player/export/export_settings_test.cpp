#include "player/export/export_settings.h"

#include "tests/support/drawing.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

TEST(ExportSettings, RenderAcceptsEverySwitchThatTheDialogOffers) {
  const TempFolder folder;
  const std::string shader = folder.write(
      "a.glsl", greenIf("true") + "void mainVR(out vec4 o, vec2 p, vec3 from, vec3 to) { o = vec4(to, 1); }");
  for (const OutputFormat& format : outputFormats()) {
    if (format.kind == OutputKind::Audio) continue;
    const ExportSettings settings = {.format = &format,
                                     .chosenSize = Size{16, 8},
                                     .seconds = 0.2,
                                     .frameRate = "29.97",
                                     .supersampling = 2,
                                     .blurSamples = 2,
                                     .dotsPerInch = 300,
                                     .colors = 16,
                                     .loops = true,
                                     .findsPeriod = false,
                                     .keepsAlpha = true,
                                     .hasDeepColor = true,
                                     .isPanorama = true,
                                     .rendersAll = true};
    Words arguments = renderOptionsOf(settings);
    arguments.insert(arguments.begin(), {"render", shader, "-o", folder / "all/{title}" + format.extension});
    const ProcessResult result = runMainimage(arguments);
    EXPECT_EQ(result.status, 0) << format.extension << result.err;
  }
}

}  // namespace
}  // namespace mainimage::test
