#include "runtime/export/equirect.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/code_text.h"

namespace mainimage {
namespace {

constexpr const char* kEquirectEntry = R"(void mainImage(out vec4 mainImageColor, vec2 mainImageCoord) {{
  vec2 mainImageAngles = (mainImageCoord / iResolution.xy - .5) * radians(vec2(360, 180));
  vec3 mainImageRay = vec3(sin(mainImageAngles.x), tan(mainImageAngles.y), -cos(mainImageAngles.x));
  mainImageRay = normalize(mainImageRay);
  {}
}})";

CodePiece entryThatRuns(const char* statement) {
  return {"the 360-degree projection", fmt::format(kEquirectEntry, statement)};
}

void renameMainImage(CodePiece& piece) {
  constexpr std::string_view kOtherName =
      "mainImag_";  // The same length keeps the columns in messages right.
  for (const std::string_view word : wordsOf(piece.text)) {
    if (word == "mainImage") std::ranges::copy(kOtherName, &piece.text[word.data() - piece.text.data()]);
  }
}

}  // namespace

void projectToEquirect(Shader& shader) {
  Pass& image = imagePassOf(shader);
  if (!image.host && countWord(withoutComments(textOf(shader.common) + textOf(image.code)), "mainVR") > 0) {
    // Common may define mainImage too, which only the Image pass must lose.
    for (Pass& pass : shader.passes)
      pass.code.insert(pass.code.begin(), shader.common.begin(), shader.common.end());
    shader.common.clear();
    std::ranges::for_each(image.code, renameMainImage);
    image.code.push_back(entryThatRuns("mainVR(mainImageColor, mainImageCoord, vec3(0), mainImageRay);"));
  } else if (std::ranges::count(shader.passes, PassKind::Cubemap, &Pass::kind) > 0) {
    image = {.code = {entryThatRuns("mainImageColor = textureLod(iChannel0, mainImageRay, 0.);")}};
    image.channels[0] = {.kind = ChannelKind::CubeBuffer};
  } else {
    throw InputError(
        "no-projection",
        "This shader has neither a mainVR function nor a Cube A, so it cannot show every direction. "
        "Add mainVR(out vec4 fragColor, vec2 fragCoord, vec3 rayOrigin, vec3 rayDirection) to its "
        "Image pass, or leave out --projection.");
  }
}

}  // namespace mainimage
