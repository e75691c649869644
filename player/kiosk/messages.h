// The protocol between the supervisor and the renderer. Both are the same build, so it has no version.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compat/model/uniforms.h"
#include "player/session/commands.h"

namespace mainimage::kiosk {

/// Maps each file to what fileStamp() returned for it.
using FileStamps = std::map<std::string, std::string>;

/// Which shader to load, and what the playlist sets for it.
struct ShaderSpec {
  std::string file;
  std::size_t number = 1;  // Which shader of a collection, from 1.
  std::string title;       // The title and the author replace the shader's own unless they are empty.
  std::string author;
  std::string audio;
  UniformValues uniforms;

  bool operator==(const ShaderSpec&) const = default;
};

/// What a shader's caption shows.
struct Credit {
  std::string title;
  std::string author;
};

/// Returns a shader's caption as short, printable lines. The title and author in `spec` override those in
/// `own`, which come from the shader itself.
[[nodiscard]] Credit captionFor(const ShaderSpec& spec, Credit own);

/// Messages to the renderer.
namespace command {

/// Loads a shader while the current one keeps playing. The supervisor sends no further Preload until it has
/// received Ready or LoadFailed.
struct Preload {
  ShaderSpec spec;
  double cost = 0;  // Seconds to draw a million pixels, or 0 if the renderer must measure it.
};

/// Fades to the preloaded shader or to the built-in one. The renderer answers with FadeFinished.
struct StartFade {
  bool isStandby = false;
  double fadeSeconds = 0;
  double captionSeconds = 0;
};

struct PlaybackState {
  bool isOpen = true;  // Outside the opening hours, the shaders are unloaded and the screen is black.
  bool isPaused = false;
  bool isMuted = false;
  bool wanders = false;
  double frameRate = 60;
  double minScale = 0.25;

  bool operator==(const PlaybackState&) const = default;
};

/// The renderer answers this and Screenshot with a Reply.
struct SetUniform {
  std::string name;
  UniformValue value;
};

struct Screenshot {
  std::string file;
};

}  // namespace command

/// Messages from the renderer.
namespace report {

/// The window is open.
struct Started {
  std::string driver;  // Empty for a software renderer, which may be only a fallback for a stuck GPU.
  bool isOnConsole = false;
};

/// The render thread sends this twice a second. If it stops arriving, the renderer has hung.
struct Heartbeat {
  double frameRate = 0;
  double scale = 1;
  double cost = 0;     // The unit is seconds per million pixels.
  double seconds = 0;  // The shader's iTime.
  int width = 0;
  int height = 0;
  std::int64_t frames = 0;  // This counts the frames that this renderer has presented.
};

/// How many shaders the file that is being loaded holds.
struct ShaderCount {
  std::size_t count = 1;
};

/// The shader has been read, and compiling begins. `files` lists its source files and media files.
struct FilesRead {
  std::vector<std::string> files;
};

using Ready = Credit;  // The shader can be shown.

struct LoadFailed {
  std::string reason;
};

/// The renderer cannot go on, and is about to exit.
struct Fatal {
  std::string reason;
};

struct FadeFinished {};  // The previous shader has been unloaded too.
struct BlankedByNan {};
struct Touched {};

struct KeyCommand {
  PlayerCommand command = PlayerCommand::Next;
};

struct Reply {
  std::string error;  // Empty on success.
};

}  // namespace report

using RendererCommand = std::variant<command::Preload, command::StartFade, command::PlaybackState,
                                     command::SetUniform, command::Screenshot>;
using Report = std::variant<report::Started, report::Heartbeat, report::ShaderCount, report::FilesRead,
                            report::Ready, report::LoadFailed, report::Fatal, report::FadeFinished,
                            report::BlankedByNan, report::Touched, report::KeyCommand, report::Reply>;

/// These are the renderer's descriptors for the pipes from and to its supervisor.
constexpr int kCommandPipe = 3;
constexpr int kReportPipe = 4;

[[nodiscard]] std::string encodeMessage(const RendererCommand& command);

/// Removes the first message from `received`, if all of it has arrived.
template <typename Message>
[[nodiscard]] std::optional<Message> takeMessage(std::string& received);

/// Any thread of the renderer may call this.
void sendReport(const Report& report);

}  // namespace mainimage::kiosk
