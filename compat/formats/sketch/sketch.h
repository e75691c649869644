// What a p5.js sketch gives its shader. The sketch is never run: it is worked through once with formulas in
// place of the size, the time and the mouse, so any frame can be drawn without those before it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "compat/model/shader.h"

namespace mainimage::p5 {

/// The value of a setUniform call. With neither member, it could not be worked out.
struct SketchUniform {
  std::vector<Formula> numbers;
  std::optional<int> image;  // Into Sketch::images.
};

/// The first shape that is drawn with the shader.
struct Shape {
  std::string name;  // "rect", "plane", "quad", "sphere" and so on; empty if none was found.
  /// Empty if they could not be worked out. A rect's are as in rectMode(CORNER).
  std::vector<Formula> arguments;
};

struct Sketch {
  std::map<std::string, SketchUniform> uniforms;
  std::vector<std::string> images;  // The paths of those that are loaded.
  Shape shape;
  std::optional<std::array<double, 2>> canvas;  // Its size, where that is fixed.
  bool isFilter = false;                        // The shader comes from createFilterShader.
};

/// Leaves out the uniforms of shaders that are loaded from other files than `fragmentFile`.
[[nodiscard]] Sketch readSketch(std::string_view script, const std::string& fragmentFile = "");

/// Binds the uniforms and the images that the sketch sets.
void bindSketchUniforms(Shader& shader, const Sketch& sketch);

}  // namespace mainimage::p5
