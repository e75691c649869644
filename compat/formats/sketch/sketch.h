// Finds the uniforms and images that a p5.js sketch passes to its shader. The sketch is never run. It is
// evaluated once with formulas in place of the size, the time and the mouse, so any frame can be drawn
// without those before it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "compat/model/shader.h"

namespace mainimage::p5 {

/// The value of a setUniform call. If both members are empty, it could not be evaluated.
struct SketchUniform {
  std::vector<Formula> numbers;
  std::optional<int> image;  // An index into Sketch::images.
};

/// The first shape that is drawn with the shader.
struct Shape {
  std::string name;  // "rect", "plane", "quad", "sphere" and so on; empty if none was found.
  /// The list is empty if the arguments could not be evaluated. For a rect, they follow rectMode(CORNER).
  std::vector<Formula> arguments;
};

struct Sketch {
  std::map<std::string, SketchUniform> uniforms;
  std::vector<std::string> images;  // The paths given to loadImage().
  Shape shape;
  std::optional<std::array<double, 2>> canvas;  // The canvas size, if it is constant.
  bool isFilter = false;                        // The shader comes from createFilterShader.
};

/// Leaves out the uniforms of shaders that are loaded from other files than `fragmentFile`.
[[nodiscard]] Sketch readSketch(std::string_view script, const std::string& fragmentFile = "");

/// Binds the uniforms and the images that the sketch sets.
void bindSketchUniforms(Shader& shader, const Sketch& sketch);

}  // namespace mainimage::p5
