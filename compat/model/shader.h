// The model of a shader. Every format is read into a Shader, and all other code works on that.
#pragma once

#include <array>
#include <compare>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compat/base/diagnostic.h"
#include "compat/model/uniforms.h"

namespace mainimage {

/// Names an image, volume, audio or video file. MediaLibrary finds the file.
struct MediaName {
  std::string path;
  bool chosenByUser = false;  // The user may name any file, but a shader only those in its own folder.

  auto operator<=>(const MediaName&) const = default;
};

class EmbeddedFile;

/// The media that is embedded in a shader's file, by the path that its channels use.
using EmbeddedMedia = std::map<std::string, std::shared_ptr<const EmbeddedFile>>;

/// Shadertoy has this many channels and buffers.
constexpr int kChannelCount = 4;
constexpr int kBufferCount = 4;
/// Other formats may have up to kMaxChannels channels in a pass, and Buffers A to Z.
constexpr int kMaxBuffers = 26;

/// A span of source text, with the file and line that it came from.
struct CodePiece {
  std::string file;  // It has the same meaning as Location::file.
  std::string text;
  int firstLine = 1;
};

using Code = std::vector<CodePiece>;

enum class Filter { Nearest, Linear, Mipmap };
enum class Wrap { Clamp, Repeat, Mirror };  // Shadertoy has no Mirror.

/// A combination of GL's filters that Shadertoy does not offer.
struct MixedFilter {
  bool isMagNearest = false;
  bool isMinNearest = false;
  bool isMipNearest = false;

  auto operator<=>(const MixedFilter&) const = default;
};

struct Sampler {
  Filter filter = Filter::Linear;
  Wrap wrap = Wrap::Clamp;
  bool flip = false;                 // Puts the image's bottom row at v = 0.
  std::optional<MixedFilter> mixed;  // Refines `filter`, which is then Linear or Mipmap.
  bool isSrgb = false;  // An image file's colours are converted to linear light before they are filtered.

  auto operator<=>(const Sampler&) const = default;
};

enum class ChannelKind {
  Unbound,
  Texture,
  CubemapFile,
  Volume,
  Buffer,
  CubeBuffer,
  Keyboard,
  Music,
  MusicStream,
  Microphone,
  Video,
  Webcam
};

struct Channel {
  ChannelKind kind = ChannelKind::Unbound;
  int buffer = 0;  // It is used only by the kind Buffer, and 0 is Buffer A.
  MediaName media;
  Sampler sampler;
  bool redOnly = false;  // The texture samples as (r, 0, 0, 1).

  auto operator<=>(const Channel&) const = default;
};

enum class SamplerType { Flat, Cube, Volume };

[[nodiscard]] SamplerType samplerTypeOf(ChannelKind kind);

enum class PassKind { Image, Buffer, Cubemap, Sound };

/// The environment of a complete fragment shader, which has its own main() and was written for another host.
struct Host {
  /// GLSL that both stages may use without declaring it. A function `vec4 hostInput_NAME(vec2 uv)` in it
  /// feeds the attribute NAME at the quad's corners, or a varying NAME that no vertex shader writes.
  std::string prelude;
  Code vertex;                 // It is empty if the quad simply fills the image.
  int output = 0;              // The location of the output to keep.
  bool isEightBit = false;     // The colour is rounded as an RGBA8 target would.
  bool isOpaque = false;       // Its alpha is replaced by 1.
  bool readsSpectrum = false;  // Audio channels hold linearSpectrumOf() in place of Shadertoy's texture.
  /// These samplers, in declaration order, were assigned a channel by default, so --channelN may reassign
  /// them. The first pass lists them for the whole shader.
  std::vector<std::string> defaultedSamplers;
};

enum class PixelFormat { R8, Rgba8, Rgba16F, Rgba32F };

/// Describes the buffer that a pass draws into. The defaults are Shadertoy's.
struct BufferSettings {
  std::string name;  // The author's name for the buffer, if it has one. It is untrusted text.
  /// These are formulas for evaluateSize(), such as "64" or "$WIDTH / 2". Empty means the window's.
  std::string width;
  std::string height;
  PixelFormat format = PixelFormat::Rgba32F;  // It is never R8.
  /// If this is false, the buffer is transparent black in each frame until its pass has drawn it.
  bool isPersistent = true;
  /// If this is not 0, passes use only a square of this side at the bottom left, so no more has to be drawn.
  int usedSide = 0;

  bool operator==(const BufferSettings&) const = default;
  [[nodiscard]] bool isSized() const { return !width.empty() || !height.empty(); }
};

struct Pass {
  PassKind kind = PassKind::Image;
  int buffer = 0;  // It is used only by the kind Buffer, and 0 is Buffer A.
  Code code;
  std::array<Channel, kMaxChannels> channels;
  std::optional<Host> host;  // Shadertoy's passes have none.
  BufferSettings target;     // It is used only by the kind Buffer.
};

/// Returns "Image", "Buffer A", "Cube A" or "Sound".
[[nodiscard]] std::string nameOf(const Pass& pass);
/// Adds the author's name to nameOf(), as in "Buffer A (blur)".
[[nodiscard]] std::string titleOf(const Pass& pass);

/// Counts the channels up to the last one that is bound, and at least Shadertoy's four.
[[nodiscard]] int channelCountOf(const Pass& pass);

/// Every field of this metadata is untrusted text.
struct ShaderInfo {
  std::string id;
  std::string title;
  std::string author;
  std::string description;
  std::vector<std::string> tags;
};

/// Returns the title in lower case. An untitled shader uses its file name as the title, so this drops the
/// extension.
[[nodiscard]] std::string titleForFileNames(std::string_view title);

/// How a format's own host, such as a website or an engine, runs a shader. The defaults are Shadertoy's.
struct HostTraits {
  /// The GLSL versions that the host accepts in code without a #version line.
  enum class Glsl { WebGl1, WebGl1Or2, EsOrDesktop, Shadertoy };

  Glsl glsl = Glsl::Shadertoy;
  bool hasWebGlGuarantees = true;  // Variables start at 0, indices are clamped, and so on.
  bool showsAlpha = false;         // The background shows through where alpha is below 1.
  bool declaresUniforms = false;   // The host adds the precision, the uniforms and the outputs to the code.
  bool listsChannels = false;      // The format names every channel, so one that is missing is unbound.
  bool isCrossCompiled = false;    // The GLSL was generated from another language, not written by the author.
};

class Script;

struct Shader {
  ShaderInfo info;
  std::string dialect = "shadertoy";  // The name of its format, for display. Code looks at `traits`.
  HostTraits traits;
  Code common;               // It is put before the code of every pass.
  std::vector<Pass> passes;  // Buffers run in this order, then Cube A, then Image.
  UniformTable uniforms = shadertoyUniforms();
  std::filesystem::path folder;  // Its media is looked up here. It is empty if the shader came from no file.
  std::filesystem::path root;    // The user allows it to read below this folder too.
  Diagnostics notes;             // These are the importer's notes and warnings.
  std::vector<std::filesystem::path> files;  // The code was read from these files.
  EmbeddedMedia embedded;
  Diagnostics faults;  // Errors that the importer found in the code. Translating throws them.
  std::shared_ptr<const Script> script;         // If there is one, it says what each frame draws.
  std::optional<std::array<int, 2>> fixedSize;  // The width and height that the author chose, if any.
};

/// Returns the location and text of a line of the piece, counting from 1.
[[nodiscard]] Location locate(const CodePiece& piece, int line);

/// Joins the pieces, with a line break after each.
[[nodiscard]] std::string textOf(const Code& code);

/// Returns the source line for an offset into textOf(code).
[[nodiscard]] Location locateOffset(const Code& code, std::size_t offset);

/// Every shader has an Image pass.
[[nodiscard]] Pass& imagePassOf(Shader& shader);
[[nodiscard]] const Pass& imagePassOf(const Shader& shader);

}  // namespace mainimage
