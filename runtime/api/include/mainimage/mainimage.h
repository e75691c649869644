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

// What goes wrong.

/// An error, a warning or a note. What it quotes of a shader is untrusted text.
struct Message {
  enum class Level { Note, Warning, Error };

  Level level = Level::Error;
  std::string id;    // Stable, for programs: "undeclared-name".
  std::string text;  // For people.
  std::string pass;  // Such as "Buffer A"; empty where no pass is to blame.
  std::string file;  // A file's name, or a tab of the site's editor such as "Common".
  int line = 0;      // The author's own, from 1; 0 where no line is to blame.
};

/// What the library throws. what() gives the errors with their lines, and is safe to print on a terminal.
class MAINIMAGE_API Failure : public std::runtime_error {
 public:
  enum class Cause {
    Shader,  // Its code is wrong.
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
  /// Which shader of a collection, from 1; 0 for the preferred one.
  std::size_t pick = 0;
  /// As --dialect; empty to detect it.
  std::string dialect;
  /// What iChannel0 to iChannel3 of the Image pass read, where not empty: a file, "keyboard", "audio" for
  /// Moment::audio, or "host" for Moment::channels.
  std::array<std::string, 4> channels;
  /// Folders with the site's stock files. That of the mainimage program is searched after them.
  std::vector<std::filesystem::path> mediaFolders;
  /// Generated pictures take the place of missing stock files. Otherwise those channels are black.
  bool usesStandIns = true;
};

/// A shader that has been read, in any form that the mainimage program takes.
/// It never changes and is cheap to copy. Any number of threads may make and use them at once.
class MAINIMAGE_API Source {
 public:
  /// A file or a folder. Throws Failure.
  [[nodiscard]] static Source fromFile(const std::filesystem::path& path, const LoadOptions& options = {});
  /// The contents of a file, or pasted text. It can include no file. Throws Failure.
  [[nodiscard]] static Source fromText(std::string_view bytes, const LoadOptions& options = {});

  /// Both are untrusted text, and may be empty.
  [[nodiscard]] const std::string& title() const;
  [[nodiscard]] const std::string& author() const;
  /// Those that its code came from, for a host that reloads on a change.
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const;

 private:
  friend class Effect;
  struct Contents;

  explicit Source(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

  std::shared_ptr<const Contents> contents_;
};

// Drawing.

/// Finds GL's functions: glfwGetProcAddress, SDL_GL_GetProcAddress, eglGetProcAddress or the like.
struct GlLoader {
  using Function = void (*)();

  GlLoader(Function (*loader)(const char*)) : find(loader) {}
  GlLoader(void* (*loader)(const char*)) : find(reinterpret_cast<Function (*)(const char*)>(loader)) {}

  Function (*find)(const char*);
};

struct EffectOptions {
  /// Keeps the alpha that the shader writes. The site's picture is opaque.
  bool keepsAlpha = false;
  /// Uses compute shaders where they prove much faster and draw the same, as on data-centre GPUs.
  bool mayUseCompute = false;
  /// Where to keep compiled programs between runs. If it is empty, nothing is written.
  std::filesystem::path cacheFolder;
};

/// A GL_TEXTURE_2D, with its bottom row first.
struct GlTexture {
  unsigned id = 0;
  int width = 0;
  int height = 0;
};

/// Sound at 44,100 Hz and from -1 to 1: `frames` pairs of a left and a right level, oldest first.
struct AudioView {
  const float* levels = nullptr;
  std::size_t frames = 0;
};

/// What one frame shows. The same moments and events give the same pixels.
struct Moment {
  /// iTime, from -1e12 to 1e12.
  double seconds = 0;
  /// iFrame. By default it counts the frames since the start or a rewind.
  std::optional<std::int64_t> frame = {};
  /// iTimeDelta. By default it is the step from the frame before.
  std::optional<double> delta = {};
  /// iDate, in the machine's time zone. By default it is now.
  std::optional<std::chrono::system_clock::time_point> date = {};
  /// Textures of yours, for the channels that the shader leaves unbound. They are filtered linearly.
  std::array<GlTexture, 4> channels = {};
  /// What has just been heard, for all audio channels. The newest 2,048 frames count.
  AudioView audio = {};
};

/// A shader that plays in one context, with OpenGL 3.3 or OpenGL ES 3.0.
///
/// That context must be current whenever an effect is made, used or destroyed, and one thread at a time
/// may use an effect. Effects in different contexts of one driver may run on different threads at once.
///
/// No call depends on the context's state, and each leaves it as it was, even by an exception. But a call
/// clears what glGetError had to report, and must not be made while a query or conditional rendering is
/// active.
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

  /// Draws a frame into an RGBA8 texture, for you to use as you like but not to change. The texture
  /// lasts until the next frame or replace(). Throws Failure.
  [[nodiscard]] GlTexture render(int width, int height, const Moment& moment);

  /// In pixels from the picture's bottom left. Call it for each event, or once a frame.
  void setPointer(double x, double y, bool isDown);
  /// Keys go by JavaScript's keyCode: 'A' is A, 32 is the space bar, and 37 to 40 are the arrows.
  void setKey(int keyCode, bool isDown);
  /// Holds until it is set again. An array takes its elements in a row. Throws Failure unless the shader
  /// has such a uniform.
  void setUniform(const std::string& name, const std::vector<double>& value);

  /// Clears the buffers and what has been heard, and counts frames from 0 again.
  void rewind();
  /// Goes on with other code, keeping the buffers. If it throws Failure, the old code stays.
  void replace(const Source& source);

  [[nodiscard]] bool hasSound() const;
  /// Fills `levels` with `frames` frames of the Sound pass from frame `first`, laid out as in AudioView.
  /// A shader without one is silent. Its iDate stays that of the first frame or sound since the start or a
  /// rewind. Throws Failure.
  void renderSound(std::int64_t first, float* levels, std::size_t frames);

  /// The warnings and notes from loading and compiling, such as those about missing media.
  [[nodiscard]] std::vector<Message> messages() const;

 private:
  class Playing;

  std::unique_ptr<Playing> playing_;
};

}  // namespace v1
}  // namespace mainimage
