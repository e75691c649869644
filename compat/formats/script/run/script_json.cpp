#include "compat/formats/script/run/script_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "compat/base/limits.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxLayers = 1024;
constexpr double kMaxLayerBytes = 1U << 31;
constexpr std::size_t kMaxDrawCalls = 20'000;
constexpr std::size_t kMaxVertices = 4'200'000;
constexpr const char* kWrongType = "The script draws with values of the wrong type.";

// These are in the order of Blending.
constexpr auto kBlendingNames =
    std::to_array<std::string_view>({"over", "replace", "add", "multiply", "screen", "exclusion", "subtract",
                                     "erase", "min", "max", "straightOver", "straightAdd"});

[[noreturn]] void refuseFrame(const ScriptPackage& package, const char* id, const std::string& message) {
  throw ShaderError({{.id = id, .message = message, .location = {package.scripts.back().file}}});
}

template <typename Number>
std::vector<Number> readNumbers(const Json& list) {
  std::vector<Number> numbers;
  numbers.reserve(list.size());
  for (const Json& each : list)
    numbers.push_back(each.is_number() ? each.get<Number>() : std::numeric_limits<Number>::quiet_NaN());
  return numbers;
}

class FrameReader {
 public:
  FrameReader(const ScriptPackage& package, ScriptMeshes& meshes) : package_(package), meshes_(meshes) {}

  ScriptFrame read(const Json& json) && {
    if (json.at("layers").size() > kMaxLayers || json.at("calls").size() > kMaxDrawCalls) {
      refuseFrame(package_, "script-limit",
                  fmt::format("A script may have {} layers, and draw {} shapes in a frame.", kMaxLayers,
                              kMaxDrawCalls));
    }
    for (const Json& layer : json.at("layers")) readLayer(layer);
    require(frame_.layers.contains(0));
    readMeshes(json.at("meshes"));
    for (const Json& call : json.at("calls")) frame_.calls.push_back(readCall(call));
    return std::move(frame_);
  }

 private:
  void require(bool holds) const {
    if (!holds) refuseFrame(package_, "script-error", kWrongType);
  }

  [[nodiscard]] int indexBelow(const Json& json, double end) const {
    require(json.get<double>() >= 0 && json.get<double>() < end);
    return json.get<int>();
  }

  [[nodiscard]] int layerOf(const Json& json) const {
    const int index = indexBelow(json, std::numeric_limits<int>::max());
    require(frame_.layers.contains(index));
    return index;
  }

  void readLayer(const Json& json) {
    const std::vector<double> size = readNumbers<double>(json.at("size"));
    const auto isSide = [](double side) { return side >= 1 && side <= limits::kMaxRenderSize; };
    if (size.size() != 2 || !std::ranges::all_of(size, isSide)) {
      refuseFrame(
          package_, "script-limit",
          fmt::format("The sides of a canvas or a layer must be numbers up to {}.", limits::kMaxRenderSize));
    }
    const ScriptLayer layer = {{static_cast<int>(size[0]), static_cast<int>(size[1])},
                               readLayerFormat(json),
                               json.at("hasDepth") == true,
                               json.at("isSampledFlipped") == true,
                               json.value("hasMipmaps", false)};
    const int pixelBytes = layer.format == PixelFormat::Rgba8     ? 4
                           : layer.format == PixelFormat::Rgba16F ? 8
                                                                  : 16;
    layerBytes_ +=
        size[0] * size[1] * (pixelBytes * (layer.isSampledFlipped ? 2 : 1) + (layer.hasDepth ? 4 : 0));
    if (layerBytes_ > kMaxLayerBytes)
      refuseFrame(package_, "script-limit", "The script's layers need more than 2 GiB. Try a smaller size.");
    frame_.layers[indexBelow(json.at("index"), std::numeric_limits<int>::max())] = layer;
  }

  /// Moving a mesh keeps a script from multiplying it.
  void readMeshes(const Json& json) {
    ScriptMeshes earlier = std::exchange(meshes_, {});
    for (const Json& mesh : json) {
      meshes_.push_back(mesh.is_array() ? readNumbers<float>(mesh)
                                        : std::move(earlier[indexBelow(mesh, earlier.size())]));
    }
  }

  [[nodiscard]] DrawCall readCall(const Json& json) {
    DrawCall call{.layer = layerOf(json.at("layer"))};
    const std::vector<float> color = readNumbers<float>(json.at("color"));
    require(color.size() == call.color.size());
    std::ranges::copy(color, call.color.begin());
    call.depthAndCulling = {json.value("testsDepth", true), json.value("writesDepth", true),
                            json.value("cullsBack", false), json.value("isClockwise", false)};
    if (json.value("keepsColor", false)) call.kind = DrawCall::Kind::ClearDepth;
    if (json.contains("pixels")) {
      const auto [width, height] = frame_.layers.at(call.layer).size;
      call.kind = DrawCall::Kind::Upload;
      call.pixels = readNumbers<float>(json["pixels"]);
      require(call.layer != 0 && call.pixels.size() == std::size_t{4} * width * height);
    }
    if (!json.contains("triangles")) return call;

    call.kind = json.contains("pass") ? DrawCall::Kind::Pass : DrawCall::Kind::Plain;
    if (json.contains("pass")) call.pass = indexBelow(json["pass"], package_.programs.size());
    const auto* blending = std::ranges::find(kBlendingNames, json.at("blending").get<std::string>());
    require(blending != kBlendingNames.end());
    call.blending = static_cast<Blending>(blending - kBlendingNames.begin());
    call.triangles = meshes_[indexBelow(json["triangles"], meshes_.size())];
    vertexNumbers_ += call.triangles.size();
    if (vertexNumbers_ > kMaxVertices * kVertexComponents)
      refuseFrame(package_, "script-limit",
                  fmt::format("A script may draw {} triangles in a frame.", kMaxVertices / 3));
    for (const auto& [name, value] : json.at("uniforms").items())
      call.uniforms[name] = readNumbers<double>(value);
    for (const auto& [name, texture] : json.at("textures").items()) {
      const bool isLayer = texture.contains("layer");
      const int index =
          isLayer ? layerOf(texture["layer"]) : indexBelow(texture.at("channel"), package_.media.size());
      call.textures[name] = {isLayer, index, readScriptSampler(texture), texture.value("isStraight", false)};
    }
    return call;
  }

  const ScriptPackage& package_;
  ScriptMeshes& meshes_;
  ScriptFrame frame_;
  std::size_t vertexNumbers_ = 0;
  double layerBytes_ = 0;
};

}  // namespace

Json toJson(const ScriptInput& input) {
  return {{"size", input.size},
          {"frame", input.frame},
          {"seconds", input.seconds},
          {"secondsSinceLastFrame", input.secondsSinceLastFrame},
          {"frameRate", input.frameRate},
          {"date", input.date},
          {"pointer", input.pointer ? Json(*input.pointer) : Json()},
          {"iMouse", input.iMouse},
          {"heldKeys", input.heldKeys},
          {"controls", input.controls},
          {"media", input.media}};
}

ScriptFrame readScriptFrame(const Json& json, const ScriptPackage& package, ScriptMeshes& meshes) try {
  return FrameReader(package, meshes).read(json);
} catch (const Json::exception&) {
  refuseFrame(package, "script-error", kWrongType);
}

Sampler readScriptSampler(const Json& texture) {
  const Json& filter = texture.at("filter");
  const Json& wrap = texture.at("wrap");
  Sampler sampler = {filter == "nearest"  ? Filter::Nearest
                     : filter == "mipmap" ? Filter::Mipmap
                                          : Filter::Linear,
                     wrap == "repeat"   ? Wrap::Repeat
                     : wrap == "mirror" ? Wrap::Mirror
                                        : Wrap::Clamp,
                     texture.value("isFlipped", false)};
  if (const auto nearest = texture.find("nearest"); nearest != texture.end())
    sampler.mixed = {nearest->at(0) == true, nearest->at(1) == true, nearest->at(2) == true};
  return sampler;
}

PixelFormat readLayerFormat(const Json& layer) {
  const Json& format = layer.at("format");
  return format == "rgba32f"   ? PixelFormat::Rgba32F
         : format == "rgba16f" ? PixelFormat::Rgba16F
                               : PixelFormat::Rgba8;
}

}  // namespace mainimage
