// A script, such as a p5.js sketch, decides what each frame draws. It turns a frame's inputs into a list of
// draw calls, and the runtime carries them out. Its state between frames counts as feedback.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compat/model/shader.h"

namespace mainimage {

/// The width and height of the media in each channel of the Image pass. They are 0 if there is none.
using MediaSizes = std::vector<std::array<int, 2>>;

struct ScriptInput {
  std::array<int, 2> size{};  // Of the image.
  std::int64_t frame = 0;
  double seconds = 0;
  double secondsSinceLastFrame = 1.0 / 60;
  double frameRate = 60;
  double date = 0;  // The local time in seconds since 1970.
  /// Positions are in pixels of the image, from its bottom left. There is no pointer until it has moved.
  std::optional<std::array<double, 2>> pointer;
  std::array<double, 4> iMouse{};
  std::vector<int> heldKeys;  // These are JavaScript's key codes.
  UniformValues controls;     // The values that the user gave to Script::controls.
  MediaSizes media;
};

/// An image that a script draws into. Layer 0 is the canvas, which is fitted into the final image.
struct ScriptLayer {
  /// The size in pixels as the shaders see it. The canvas may really be drawn larger or smaller.
  std::array<int, 2> size = {1, 1};
  PixelFormat format = PixelFormat::Rgba8;
  bool hasDepth = false;
  bool isSampledFlipped = false;  // Its top row is at v = 0.
  bool hasMipmaps = false;

  bool operator==(const ScriptLayer&) const = default;
};

/// Colours are premultiplied by their alpha, in layers and in sampled images.
struct ScriptTexture {
  bool isLayer = false;
  int index = 0;  // A layer, or a channel of the Image pass.
  Sampler sampler;
  bool isStraight = false;  // An image is sampled as it is, and not premultiplied.

  bool operator==(const ScriptTexture&) const = default;
};

/// Returns the largest size of the canvas's aspect that fits into the image.
[[nodiscard]] std::array<int, 2> fitCanvas(std::array<int, 2> canvas, std::array<int, 2> image);

/// This binding marks a uniform as the script's. It reads 0 until the script sets it.
[[nodiscard]] UniformBinding setByScript();
[[nodiscard]] bool isSetByScript(const UniformBinding& binding);

/// The last two take a colour that is not premultiplied.
enum class Blending {
  Over,
  Replace,
  Add,
  Multiply,
  Screen,
  Exclusion,
  Subtract,
  Erase,
  Min,
  Max,
  StraightOver,
  StraightAdd
};

struct DepthAndCulling {
  bool testsDepth = true;
  bool writesDepth = true;  // It also applies to clearing.
  bool cullsBack = false;
  bool isClockwise = false;  // This is the winding of a front face.

  bool operator==(const DepthAndCulling&) const = default;
};

/// A vertex is a position (3 numbers), a texture coordinate (2) and a normal (3).
constexpr int kVertexComponents = 8;

struct DrawCall {
  enum class Kind {
    Clear,  // Fills the layer with `color`, and clears its depth.
    ClearDepth,
    Upload,  // Fills the layer with `pixels`.
    Plain,   // Draws `color` times the texture "image", if there is one, with "modelView" and "projection".
    Pass
  };

  Kind kind = Kind::Clear;
  int layer = 0;
  std::array<float, 4> color{};  // A pass gets it as its vertices' colour.
  std::size_t pass = 0;          // An index into Shader::passes.
  Blending blending = Blending::Over;
  DepthAndCulling depthAndCulling;
  std::vector<float> triangles;
  std::vector<float> pixels;  // They are RGBA, with the bottom row first.
  UniformValues uniforms;     // The others get their values from Shader::uniforms.
  std::map<std::string, ScriptTexture, std::less<>> textures;

  bool operator==(const DrawCall&) const = default;
};

struct ScriptFrame {
  std::map<int, ScriptLayer> layers;  // These are all that exist. A layer whose size changes is cleared.
  std::vector<DrawCall> calls;

  bool operator==(const ScriptFrame&) const = default;
};

/// One run of a script, from its start.
class ScriptRun {
 public:
  virtual ~ScriptRun() = default;

  /// Every index in the result is valid. Throws ShaderError if the script fails, after which the run is over.
  [[nodiscard]] virtual ScriptFrame nextFrame(const ScriptInput& input) = 0;
  /// Runs a frame after the first, and forgets what it draws.
  virtual void skipFrame(const ScriptInput& input) = 0;
};

/// A shader with a script has a pass for each of the script's programs. The Image pass comes first, and its
/// channels hold all the media. Vertex shaders get the prelude's hostPosition, hostNormal and hostColor.
class Script {
 public:
  virtual ~Script() = default;

  /// Threads may call this at the same time. Runs with the same inputs give the same frames.
  [[nodiscard]] virtual std::unique_ptr<ScriptRun> start() const = 0;

  /// Returns `shader`, whose script this is, with passes and formulas in place of the script, for a port.
  /// Throws an Error that names what only a script can do.
  [[nodiscard]] virtual Shader withoutScript(const Shader& shader) const = 0;

  std::string identity;                // It is the same for scripts that behave the same.
  std::vector<std::string> controls;   // These floats and colours in Shader::uniforms feed the script.
  std::vector<UniformSemantic> reads;  // The inputs that it may read.
  bool readsKeys = false;
  std::vector<bool> isPassOpaque;  // Such a pass writes an alpha of 1 to every pixel that it covers.
};

}  // namespace mainimage
