#include "compat/formats/script/trace/unscripted_shader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/script/run/script_json.h"
#include "compat/formats/script/trace/postfix.h"
#include "compat/formats/script/trace/quad_passes.h"
#include "compat/formats/script/trace/trace.h"

namespace mainimage {
namespace {

constexpr int kFramesToCheckPort = 240;

/// What a layer holds at some point of the frame.
struct Contents {
  enum class Kind { Color, Pass, LastFrame };

  Kind kind = Kind::Color;
  std::size_t index = 0;  // This is a pass, or the call of the last frame that drew it.
  Json color = {0, 0, 0, 0};
};

class UnscriptedBuilder {
 public:
  UnscriptedBuilder(const Shader& original, ScriptTrace trace)
      : original_(original),
        trace_(std::move(trace)),
        calls_(trace_.frame.at("calls")),
        passes_(original, hasSizedLayers()) {}

  Shader build() && {
    findContentsAtStart();
    for (const Json& call : calls_) {
      const int layer = call.at("layer");
      if (call.contains("pixels") || call.value("keepsColor", false))
        refuseScriptPort("it fills a texture with data, or keeps the canvas");
      contents_[layer] = call.contains("triangles") ? Contents{Contents::Kind::Pass, addCall(call, layer)}
                                                    : Contents{.color = call.at("color")};
      results_.push_back(contents_[layer]);
    }
    return finish();
  }

 private:
  struct Reading {
    std::size_t pass;
    int channel;
    std::size_t call;
  };

  [[nodiscard]] const Json& layerAt(int index) const {
    for (const Json& layer : trace_.frame.at("layers")) {
      if (layer.at("index") == index) return layer;
    }
    refuseScriptPort("it makes new layers in each frame");
  }

  [[nodiscard]] bool hasSizedLayers() const {
    return std::ranges::any_of(calls_,
                               [&](const Json& call) {
                                 return call.at("layer") != 0 &&
                                        !isWindowSize(layerAt(call["layer"]).at("size"));
                               }) ||
           (!isWindowSize(layerAt(0).at("size")) && !isOneShape());
  }

  [[nodiscard]] bool isOneShape() const {
    return std::ranges::count_if(calls_, [](const Json& call) { return call.contains("triangles"); }) == 1;
  }

  void findContentsAtStart() {
    for (const Json& call : trace_.start.at("calls")) {
      drawnAtStart_[call.at("layer")] = call.contains("triangles");
      contents_[call.at("layer")] = {.color =
                                         call.contains("triangles") ? Contents().color : call.at("color")};
    }
    const Json& earlier = trace_.earlier.at("calls");
    if (earlier.size() != calls_.size()) return;
    for (std::size_t index = 0; index < earlier.size(); ++index) {
      Contents& contents = contents_[earlier[index].at("layer")];
      contents = {Contents::Kind::LastFrame, index, contents.color};
    }
  }

  /// Returns the pass that holds the layer after the call.
  std::size_t addCall(const Json& call, int layer) {
    const bool replaces = call.at("blending") == "replace";
    if (call["blending"] != "over" && !replaces) refuseScriptPort("it uses a blend mode");
    for (const auto& [name, value] : call.at("uniforms").items()) {
      if (trace_.wrongUniforms.contains(name) && !shadertoyUniforms().contains(name)) {
        refuseScriptPort(
            fmt::format("its uniform {} depends on earlier frames, events, the date or random numbers",
                        printable(name, 80)));
      }
    }
    std::map<std::string, Contents> sources;
    for (const auto& [name, texture] : call.at("textures").items()) {
      if (texture.contains("layer")) sources[name] = sampledContentsOf(texture["layer"]);
    }
    const Contents below = contents_[layer];
    const bool isOpaque = call.contains("pass") && original_.script->isPassOpaque.at(call["pass"]);
    const Json& color = below.color;
    const bool isOverBlack = below.kind != Contents::Kind::Pass && color[0] == 0 && color[1] == 0 &&
                             color[2] == 0 && (color[3] == 0 || layer == 0);
    const bool covers = call.value("covers", Json()) == true;
    if (replaces && !isOverBlack && !original_.script->isPassOpaque.at(call.at("pass")))
      refuseScriptPort("it draws over other drawing without blending");
    const bool fitsCanvas = layer == 0 && isOneShape();
    // Blending also cuts a shape off at the edge of a canvas that has margins.
    const bool mayStickOut = fitsCanvas && !covers && !isWindowSize(layerAt(0).at("size"));
    const bool needsBlending = mayStickOut || (!isOverBlack && !(isOpaque && covers));

    const std::size_t pass = passes_.addShape(call, layerAt(layer), fitsCanvas, trace_.wrongUniforms);
    for (const auto& [name, texture] : call["textures"].items()) {
      if (texture.contains("layer")) {
        bindContents(pass, name, sources[name], readScriptSampler(texture));
      } else {
        passes_.bindMedia(pass, name, texture.at("channel"), readScriptSampler(texture));
      }
    }
    if (!needsBlending) return pass;
    const bool isOverColor = below.kind != Contents::Kind::Pass;
    const std::size_t blend = passes_.addBlend(layerAt(layer), fitsCanvas, isOverColor ? color : Json());
    bindContents(blend, "above", {Contents::Kind::Pass, pass}, {Filter::Nearest});
    if (!isOverColor) bindContents(blend, "below", below, {Filter::Nearest});
    return blend;
  }

  Contents sampledContentsOf(int layer) {
    Contents contents = contents_[layer];
    if (contents.kind == Contents::Kind::Color ||
        (contents.kind == Contents::Kind::LastFrame && drawnAtStart_[layer]))
      refuseScriptPort("it reads a layer that is drawn only at the start");
    if (layerAt(layer).at("isSampledFlipped") != true) return contents;
    const std::size_t flip = passes_.addFlip(layerAt(layer));
    bindContents(flip, "layer", contents, {Filter::Nearest});
    return {Contents::Kind::Pass, flip};
  }

  void bindContents(std::size_t pass, const std::string& sampler, const Contents& contents,
                    Sampler settings) {
    const int channel = passes_.bindBuffer(pass, sampler, contents.index, settings);
    if (contents.kind == Contents::Kind::LastFrame)
      readingsOfLastFrame_.push_back({pass, channel, contents.index});
  }

  Shader finish() {
    const Contents canvas = contents_[0];
    if (canvas.kind != Contents::Kind::Pass) refuseScriptPort("it draws nothing on its canvas");
    bool needsCopy =
        canvas.index + 1 != passes_.count() || (!isWindowSize(layerAt(0)["size"]) && !isOneShape());
    for (const auto& [pass, channel, call] : readingsOfLastFrame_) {
      const Contents& source = results_.at(call);
      // A buffer only keeps the last frame until its own pass has run again.
      if (source.kind != Contents::Kind::Pass || source.index < pass)
        refuseScriptPort("it keeps a layer for more than one frame");
      passes_.setBuffer(pass, channel, source.index);
      needsCopy |= source.index == canvas.index;
    }
    if (needsCopy) bindContents(passes_.addCanvasCopy(layerAt(0)), "image", canvas, {});
    Shader shader = std::move(passes_).takeShader();
    const auto warn = [&](const char* message) {
      shader.notes.push_back({Severity::Warning, "not-ported", message});
    };
    if (trace_.hasStrokes) warn("The port leaves out the outlines of shapes, which noStroke() would hide.");
    if (original_.script->readsKeys) warn("The port leaves out what the script does when a key is pressed.");
    if (!original_.script->controls.empty()) warn("The port has no controls, and uses their initial values.");
    return shader;
  }

  const Shader& original_;
  ScriptTrace trace_;
  const Json& calls_;
  QuadPasses passes_;
  std::map<int, Contents> contents_;
  std::map<int, bool> drawnAtStart_;
  std::vector<Contents> results_;  // These are the layers' contents after each call.
  std::vector<Reading> readingsOfLastFrame_;
};

}  // namespace

Shader unscriptedShader(const Shader& shader, const ScriptPackage& package) try {
  return UnscriptedBuilder(shader, traceScript(package, kFramesToCheckPort)).build();
} catch (const Json::exception&) {
  refuseScriptPort("it draws with values of the wrong type");
} catch (const std::out_of_range&) {
  refuseScriptPort("it draws with values of the wrong type");
}

}  // namespace mainimage
