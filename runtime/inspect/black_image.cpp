#include "runtime/inspect/black_image.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/emit/parse_pass.h"
#include "runtime/inspect/test_frames.h"

namespace mainimage {
namespace {

constexpr float kMinBrightness = 1.5F / 255;
constexpr float kUndrawn = -1234;  // A pixel that no frame has written keeps this alpha.

/// Returns whether the image is black.
bool measureImage(const std::vector<float>& values, PixelStats& stats) {
  float highest = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i % 4 != 3) {
      highest = std::fmax(highest, values[i]);
      stats.lowest = std::fmin(stats.lowest, values[i]);
    } else if (values[i] != kUndrawn) {
      stats.isNeverDrawn = false;
      stats.isTranslucent |= values[i] < 1 - kMinBrightness;
    }
  }
  stats.highest = std::max(stats.highest, highest);
  return highest < kMinBrightness;
}

std::optional<NanOccurrence> findNan(const std::vector<float>& values, Size size, int components) {
  std::optional<NanOccurrence> occurrence;
  for (int pixel = 0; pixel < std::ssize(values) / 4; ++pixel) {
    if (std::none_of(&values[4 * pixel], &values[4 * pixel] + components,
                     [](float value) { return std::isnan(value); }))
      continue;
    if (!occurrence) occurrence = {.x = pixel % size.width, .y = pixel / size.width};
    occurrence->share += 1 / static_cast<double>(size.area());
  }
  return occurrence;
}

/// Finds the last line that writes the pass's colour, or else the line of its entry point.
Location locateColor(const Shader& shader, const Pass& pass) {
  const ParsedStage stage = std::move(parseStages(shader, pass).front());
  const glsl::Program& program = stage.program;
  const std::vector<int>& parameters = program.functions[stage.entry].parameters;
  const std::vector<std::vector<int>> writes = findWrites(program);
  int token = nameTokenOf(program, program.functions[stage.entry]);
  for (int i = 0; i < std::ssize(writes); ++i) {
    const glsl::Variable& variable = program.variables[i];
    const bool isColor = parameters.empty()
                             ? variable.storage == glsl::Storage::Output || variable.name == "gl_FragColor"
                             : i == parameters.front();
    if (isColor && !writes[i].empty()) token = program.expressions[writes[i].back()].tokens.first;
  }
  return locate(shader, pass, program.tokens[token].place);
}

std::string placeOf(const Diagnostic& diagnostic) {
  const Location& location = diagnostic.location;
  return location.line == 0 ? diagnostic.pass : fmt::format("{} line {}", location.file, location.line);
}

std::vector<std::string> causesOfBlack(const CompiledShader& compiled, const PixelStats& stats,
                                       const Diagnostics& findings) {
  static const std::map<std::string_view, const char*> causeById = {
      {"nan-in-buffer", "A buffer holds NaN"},
      {"nan-in-picture", "The colour is NaN"},
      {"unbound-channel", "A channel is empty"},
      {"unset-uniform", "A uniform is never set"},
      {"loop-limit", "A loop is cut short"}};
  if (stats.isNeverDrawn) return {"Every pixel is discarded"};
  std::vector<std::string> causes;
  std::set<std::string_view> named;
  for (const Diagnostic& finding : findings) {
    const auto cause = causeById.find(finding.id);
    if (cause != causeById.end() && named.insert(cause->first).second)
      causes.push_back(fmt::format("{} ({})", cause->second, placeOf(finding)));
  }
  if (stats.highest > 0) {
    causes.push_back(fmt::format("The brightest value is {:.2g}, where white is 1", stats.highest));
  } else if (stats.lowest < 0) {
    causes.push_back(fmt::format("No value is above 0, and the lowest is {:.2g}", stats.lowest));
  }
  if (compiled.uses(ChannelKind::Keyboard)) causes.emplace_back("No key was pressed");
  if (causes.empty()) causes.emplace_back("The code gives exactly 0 for every pixel");
  return causes;
}

bool packsBits(const CompiledShader& compiled) {
  return std::ranges::any_of(compiled.passes, [](const CompiledPass& pass) {
    const std::string& code = pass.translated.body;
    return code.find("floatBitsTo") != std::string::npos && code.find("BitsToFloat") != std::string::npos;
  });
}

}  // namespace

double shareOfChangedPixels(const std::vector<std::uint8_t>& a, const std::vector<std::uint8_t>& b) {
  constexpr int kTolerance = 3;  // It is in levels out of 255.
  double changed = 0;
  for (std::size_t at = 0; at < a.size(); at += 4) {
    const auto differs = [&](std::size_t i) { return std::abs(a[at + i] - b[at + i]) > kTolerance; };
    changed += differs(0) || differs(1) || differs(2) ? 1 : 0;
  }
  return 4 * changed / static_cast<double>(a.size());
}

PixelStats measurePixels(const std::shared_ptr<const CompiledShader>& compiled, Size size,
                         std::span<const FrameInput> frames) {
  Renderer renderer(compiled, size);
  renderer.canvas().clear(renderer.image(), {0, 0, 0, kUndrawn});
  PixelStats stats;
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    const bool isSampleFrame = frame + kSampleFrameCount >= frames.size();
    renderer.draw(frames[frame], isSampleFrame ? Passes::All : Passes::OnlyFeedback);
    for (const Step& step : compiled->plan.steps) {
      const bool isImage = step.target == kImageTarget;
      if (step.target == kCubeTarget || (!isSampleFrame && (isImage || !step.hasFeedback))) continue;
      const std::vector<float> values = renderer.canvas().readFloats(renderer.contentsOf(step.target));
      if (isImage)
        (frame + 1 == frames.size() ? stats.isBlackWithMouse : stats.isBlackWithoutMouse) &=
            measureImage(values, stats);

      std::optional<NanOccurrence> seen = findNan(values, size, isImage ? 3 : 4);
      const auto known = std::ranges::find(stats.nans, step.target,
                                           [](const NanOccurrence& nan) { return nan.step.target; });
      if (known == stats.nans.end()) {
        if (seen) stats.nans.push_back({step, frame, seen->x, seen->y, seen->share});
      } else if (seen) {
        known->share = std::max(known->share, seen->share);
      } else if (frame + kSampleFrameCount <= frames.size()) {
        stats.nans.erase(known);  // It was gone before the first sample frame.
      }
    }
  }
  return stats;
}

Diagnostics explainNan(const CompiledShader& compiled, const NanOccurrence& nan,
                       const std::optional<Diagnostic>& source) {
  const bool isImage = nan.step.target == kImageTarget;
  if (!isImage && !source && packsBits(compiled)) return {};
  const Pass& pass = compiled.shader.passes[nan.step.pass];
  return {{isImage && nan.share < kMinVisibleShare ? Severity::Note : Severity::Warning,
           isImage ? "nan-in-picture" : "nan-in-buffer",
           fmt::format("{} is NaN in {:.3g}% of its pixels, first at ({}, {}) in frame {}. {}. {}",
                       isImage ? "The image" : nameOf(pass), 100 * nan.share, nan.x, nan.y, nan.frame,
                       isImage ? "Most GPUs show that as black" : "Whatever reads them becomes NaN too",
                       source ? "It starts at this line: " + source->message
                              : "Look for 0. / 0., the root or power of a negative number, infinity times 0, "
                                "or infinity minus infinity."),
           source ? source->pass : nameOf(pass),
           source ? source->location : locateColor(compiled.shader, pass)}};
}

Diagnostics explainBlackImage(const CompiledShader& compiled, const PixelStats& stats,
                              const Diagnostics& findings) {
  const Shader& shader = compiled.shader;
  const Pass& image = shader.passes[compiled.plan.steps.back().pass];
  Diagnostic diagnostic{Severity::Note, "black-picture", "", nameOf(image)};
  if (stats.isBlack()) {
    diagnostic.severity = Severity::Warning;
    diagnostic.message = fmt::format("The image is black at every time that was tried. {}.",
                                     fmt::join(causesOfBlack(compiled, stats, findings), ". "));
  } else if (stats.isBlackWithoutMouse &&
             (compiled.uses(UniformSemantic::ShadertoyMouse) || compiled.uses(UniformSemantic::Pointer))) {
    diagnostic.message =
        "The image is black until the mouse is used, because the mouse position starts at 0. Drag the mouse, "
        "or pass --mouse.";
  } else if (stats.isTranslucent) {
    diagnostic.id = "alpha-below-one";
    diagnostic.message =
        "Alpha is below 1. Shadertoy ignores alpha, but a host that blends shows the background through it. "
        "Set alpha to 1.";
  } else {
    return {};
  }
  diagnostic.location = locateColor(shader, image);
  return {diagnostic};
}

}  // namespace mainimage
