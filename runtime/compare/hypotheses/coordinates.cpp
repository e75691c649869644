#include <fmt/format.h>

#include "runtime/compare/hypotheses/hypotheses.h"

namespace mainimage::compare {
namespace {

Hypothesis remapping(Cause cause, Mapping x, Mapping y) {
  return {std::move(cause), [=](Mistakes& mistakes) { mistakes.remap(x, y); }};
}

Mapping scaledAround(double pivot, double scale) {
  return {scale, pivot * (1 - scale)};
}

void addPixelCenters(Hypotheses& list, double width, double height) {
  const auto cause = [](const char* message) {
    return Cause{"pixel-centre", message,
                 "Pass the pixel's centre, as gl_FragCoord.xy does: from 0.5 to the size minus 0.5. Do not "
                 "round it, and do not add 0.5 to it."};
  };
  for (const auto& [x, y] :
       {std::pair(-0.5, -0.5), {0.5, 0.5}, {-0.5, 0.5}, {-0.5, 0}, {0.5, 0}, {0, -0.5}, {0, 0.5}}) {
    list.push_back(remapping(cause("The coordinates are half a pixel off."), {1, x}, {1, y}));
    list.back().isSlow = x != y;
  }
  // This happens when y is flipped twice, once as a row index and once as a pixel centre.
  for (const double y : {-1, 1}) {
    list.push_back(remapping(cause("The rows are one pixel off."), {}, {1, y}));
    list.back().isSlow = true;
  }
  const auto spread = [](double side) { return Mapping{side / (side - 1), -0.5 * side / (side - 1)}; };
  if (width > 1 && height > 1) {
    list.push_back(remapping(
        cause("The coordinates reach the edges at the centres of the outer pixels, as i / (n - 1) does."),
        spread(width), spread(height)));
  }
}

void addDensities(Hypotheses& list, const Shader& shader, double width, double height) {
  const char* fix =
      "Measure both fragCoord and the resolution in pixels of the drawing buffer. In a browser, use "
      "canvas.width, not the CSS width. In p5.js, call pixelDensity(1) or multiply by the density.";
  for (const double factor : {2.0, 0.5, 1.5, 3.0, 1.25}) {
    list.push_back(remapping(
        {"pixel-density", fmt::format("The coordinates reach {} times the resolution uniform.", factor), fix},
        {factor}, {factor}));
  }
  for (const double factor : {0.5, 2.0}) {
    const auto resize = rebinding(shader, UniformSemantic::Resolution, {factor * width, factor * height, 1});
    list.push_back({{"pixel-density",
                     fmt::format("The resolution uniform is {} times the real resolution.", factor), fix},
                    resize});
    list.push_back(
        {{"pixel-density", fmt::format("The code draws for {} times the real resolution.", factor), fix},
         [=](Mistakes& mistakes) {
           resize(mistakes);
           mistakes.remap({factor}, {factor});
         }});
  }
}

void addAspects(Hypotheses& list, const Shader& shader, double width, double height) {
  const char* fix =
      "Compute fragCoord as uv times the real resolution, and divide it as the original does. Dividing x by "
      "the width and y by the height stretches the image.";
  for (const double factor : {height / width, width / height}) {
    for (const double pivot : {0.5, 0.0}) {
      const Mapping x = scaledAround(pivot * width, factor);
      const Mapping y = scaledAround(pivot * height, factor);
      const auto cause = [&](const char* what) {
        return Cause{
            "aspect",
            fmt::format("{} {} by the image's aspect ratio.", what, factor < 1 ? "stretched" : "squeezed"),
            fix};
      };
      list.push_back(remapping(cause("The width is"), x, {}));
      list.push_back(remapping(cause("The height is"), {}, y));
      list.push_back(remapping(cause("Both sides are"), x, y));
    }
  }
  constexpr double kWide = 16.0 / 9;
  for (const auto& [x, y] :
       {std::pair(1.0, 1.0), {height, height}, {width, width}, {kWide * height, height}}) {
    const auto resize = rebinding(shader, UniformSemantic::Resolution, {x, y, 1});
    const char* shape = x == y ? "square" : "16:9";
    list.push_back(
        {{"aspect", fmt::format("The code draws a {} image, which is then stretched to fit.", shape), fix},
         [resize, ofX = x / width, ofY = y / height](Mistakes& mistakes) {
           resize(mistakes);
           mistakes.remap({ofX}, {ofY});
         }});
  }
  for (const auto& [x, y] : {std::pair(height, height), {width, width}, {height, width}}) {
    list.push_back(
        {{"aspect", "The resolution uniform has the wrong aspect ratio.", "Pass the width, then the height."},
         rebinding(shader, UniformSemantic::Resolution, {x, y, 1})});
  }
}

}  // namespace

Hypotheses coordinateHypotheses(const Experiment& original) {
  const double width = original.scenario().size.width;
  const double height = original.scenario().size.height;
  Hypotheses list = {
      remapping(
          {"y-flip", "The image is upside down: y runs from the top.",
           "The port flips y once too often or too seldom. gl_FragCoord counts from the bottom, as Shadertoy "
           "does, so remove any flip that the original lacks. A texture coordinate or a Direct3D, Metal or "
           "Vulkan position that counts from the top needs exactly one."},
          {}, {-1, height}),
      remapping({"x-flip", "The image is mirrored: x runs from the right.",
                 "Count x from the left, or look at the quad from its other side."},
                {-1, width}, {})};
  addPixelCenters(list, width, height);
  addDensities(list, original.shader().shader, width, height);
  if (width != height) addAspects(list, original.shader().shader, width, height);
  for (Hypothesis& each : list) each.movesPixels = true;
  return list;
}

}  // namespace mainimage::compare
