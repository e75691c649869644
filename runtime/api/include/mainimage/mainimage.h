// Draws ShaderToy shaders into an OpenGL context of yours. The manual is docs/guides/embedding.md.
//
//   mainimage::Effect effect(mainimage::Source::fromFile("ocean.json"), glfwGetProcAddress);
//   effect.draw({seconds});  // Fills the viewport, and leaves GL's state as it was.
//
// It needs C++17, and includes no GL header. It prints nothing and never uses the network.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#define MAINIMAGE_API __attribute__((visibility("default")))

namespace mainimage {
inline namespace v1 {

// Errors.

/// An error, a warning or a note. It may quote a shader, whose text is untrusted.
struct Message {
  enum class Level { Note, Warning, Error };

  Level level = Level::Error;
  std::string id;    // A stable id for programs, such as "undeclared-name".
  std::string text;  // The message for people.
  std::string pass;  // For example "Buffer A", or empty if it concerns no pass.
  std::string file;  // A file's name, or a tab of Shadertoy's editor such as "Common".
  int line = 0;      // The line in the author's code, from 1, or 0 if it concerns no line.
};

/// The exception that the library throws. what() lists the errors, and is safe to print on a terminal.
class MAINIMAGE_API Failure : public std::runtime_error {
 public:
  enum class Cause {
    Shader,  // The shader's code is wrong.
    Input,   // A file or an argument cannot be read or used.
    System,  // The driver is too old, is out of memory or was reset, or a program is missing.
  };

  Failure(Cause cause, const std::string& summary, std::vector<Message> messages);

  [[nodiscard]] Cause cause() const { return cause_; }
  [[nodiscard]] const std::vector<Message>& messages() const { return messages_; }

 private:
  Cause cause_;
  std::vector<Message> messages_;
};

// Loading, which needs no GL.

struct LoadOptions {
  /// Selects a shader of a collection, from 1. With 0, the default one is used.
  std::size_t pick = 0;
  /// Takes the same names as --dialect. If it is empty, the dialect is detected.
  std::string dialect;
  /// Overrides iChannel0 to iChannel3 of the Image pass, unless empty. An entry is a file, "keyboard",
  /// "audio" for Moment::audio, or "host" for Moment::channels.
  std::array<std::string, 4> channels;
  /// Folders with Shadertoy's stock media. The mainimage program's own folder is searched after them.
  std::vector<std::filesystem::path> mediaFolders;
  /// Generates textures in place of missing stock media. Otherwise those channels are black.
  bool usesStandIns = true;
};

/// A loaded shader, in any format that the mainimage program reads. It is immutable and cheap to copy. Any
/// number of threads may load and use sources at once.
class MAINIMAGE_API Source {
 public:
  /// Loads a file or a folder. Throws Failure.
  [[nodiscard]] static Source fromFile(const std::filesystem::path& path, const LoadOptions& options = {});
  /// Loads the contents of a file, or pasted text. It cannot include other files. Throws Failure.
  [[nodiscard]] static Source fromText(std::string_view bytes, const LoadOptions& options = {});

  /// Both are untrusted text, and may be empty.
  [[nodiscard]] const std::string& title() const;
  [[nodiscard]] const std::string& author() const;
  /// Returns the files that the code came from, for a host that reloads on a change.
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const;

 private:
  friend class Effect;
  struct Contents;

  explicit Source(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

  std::shared_ptr<const Contents> contents_;
};

// Drawing.

/// Looks up GL functions: glfwGetProcAddress, SDL_GL_GetProcAddress, eglGetProcAddress or the like.
struct GlLoader {
  using Function = void (*)();

  GlLoader(Function (*loader)(const char*)) : find(loader) {}
  GlLoader(void* (*loader)(const char*)) : find(reinterpret_cast<Function (*)(const char*)>(loader)) {}

  Function (*find)(const char*);
};

struct EffectOptions {
  /// Keeps the alpha that the shader writes. By default the image is opaque, as on Shadertoy.
  bool keepsAlpha = false;
  /// Uses compute shaders if they prove much faster and draw the same image, as on data-centre GPUs.
  bool mayUseCompute = false;
  /// The folder that caches compiled programs between runs. If it is empty, nothing is written.
  std::filesystem::path cacheFolder;
};

/// A GL_TEXTURE_2D, with its bottom row first.
struct GlTexture {
  unsigned id = 0;
  int width = 0;
  int height = 0;
};

/// Interleaved stereo audio at 44,100 Hz: `frames` pairs of samples from -1 to 1, oldest first.
struct AudioView {
  const float* levels = nullptr;
  std::size_t frames = 0;
};

/// The input of one frame. The same sequence of Moments and input events gives the same pixels.
struct Moment {
  /// iTime, from -1e12 to 1e12.
  double seconds = 0;
  /// iFrame. By default it counts the frames since the start or a rewind.
  std::optional<std::int64_t> frame = {};
  /// iTimeDelta. By default it is the time since the previous frame.
  std::optional<double> delta = {};
  /// iDate, in the machine's time zone. By default it is now.
  std::optional<std::chrono::system_clock::time_point> date = {};
  /// Your textures, for the channels that the shader leaves unbound. They are filtered linearly.
  std::array<GlTexture, 4> channels = {};
  /// The latest audio, for all audio channels. Only the newest 2,048 frames are used.
  AudioView audio = {};
};

/// A shader that plays in one context, with OpenGL 3.3 or OpenGL ES 3.0.
///
/// That context must be current whenever an effect is made, used or destroyed, and one thread at a time
/// may use an effect. Effects in different contexts of one driver may run on different threads at once.
///
/// No call depends on the context's state, and each restores it, even when it throws. But a call clears
/// pending glGetError codes, and must not be made while a query or conditional rendering is active.
class MAINIMAGE_API Effect {
 public:
  /// Compiles the shader and loads its media. Throws Failure.
  Effect(const Source& source, GlLoader loader, const EffectOptions& options = {});
  ~Effect();
  /// The effect that is moved from may only be destroyed or assigned to.
  Effect(Effect&& other) noexcept;
  Effect& operator=(Effect&& other) noexcept;

  /// Draws a frame over the viewport of the bound draw framebuffer, whose size becomes iResolution.
  /// Throws Failure.
  void draw(const Moment& moment);

  /// Draws a frame into an RGBA8 texture, which you may read but not modify. The texture is valid until the
  /// next frame or replace(). Throws Failure.
  [[nodiscard]] GlTexture render(int width, int height, const Moment& moment);

  /// The position is in pixels from the image's bottom left. Call this for each event, or once a frame.
  void setPointer(double x, double y, bool isDown);
  /// Keys are numbered by JavaScript's keyCode: 'A' is A, 32 is the space bar, and 37 to 40 are the arrows.
  void setKey(int keyCode, bool isDown);
  /// Sets a uniform until it is set again. An array takes its elements one after another. Throws Failure if
  /// the shader has no such uniform.
  void setUniform(const std::string& name, const std::vector<double>& value);

  /// Clears the buffers and the audio history, and counts frames from 0 again.
  void rewind();
  /// Switches to other code, and keeps the buffers. If it throws Failure, the old code keeps playing.
  void replace(const Source& source);

  [[nodiscard]] bool hasSound() const;
  /// Fills `levels` with `frames` stereo samples of the Sound pass from sample `first`, laid out as in
  /// AudioView. A shader without a Sound pass gives silence. The pass's iDate is fixed by the first draw(),
  /// render() or renderSound() since the start or a rewind. Throws Failure.
  void renderSound(std::int64_t first, float* levels, std::size_t frames);

  /// Returns the warnings and notes from loading and compiling, such as those about missing media.
  [[nodiscard]] std::vector<Message> messages() const;

 private:
  class State;

  std::unique_ptr<State> state_;
};

}  // namespace v1
}  // namespace mainimage
