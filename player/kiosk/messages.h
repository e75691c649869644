// What the supervisor and its renderer say to each other. Both are the same build, so nothing has a version.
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

/// Files, each with what fileStamp() said of it.
using FileStamps = std::map<std::string, std::string>;

/// One appearance of one shader.
struct ShaderSpec {
  std::string file;
  std::size_t number = 1;  // Within the file.
  std::string title;       // These two, where not empty, replace the shader's own.
  std::string author;
  std::string audio;
  UniformValues uniforms;

  bool operator==(const ShaderSpec&) const = default;
};

/// To the renderer.
namespace command {

/// Loads a shader while the last plays on. Either Ready or Failed answers it, before the next is sent.
struct Preload {
  ShaderSpec spec;
  double cost = 0;       // Seconds for a million pixels, or 0 if nobody knows yet.
  bool isAlone = false;  // What shows stands still from now on, so that a fault can only be this one's.
};

/// Fades to what is prepared, or to the built-in shader. Arrived answers it.
struct StartFade {
  bool isStandby = false;
  double fadeSeconds = 0;
  double captionSeconds = 0;
};

struct PlaybackState {
  bool isOpen = true;  // If not, the shaders are dropped and the screen is black.
  bool isPaused = false;
  bool isMuted = false;
  bool wanders = false;
  double frameRate = 60;
  double minScale = 0.25;

  bool operator==(const PlaybackState&) const = default;
};

/// These two get an Answer with their ticket.
struct SetUniform {
  int requestId = 0;
  std::string name;
  UniformValue value;
};

struct Screenshot {
  int requestId = 0;
  std::string file;
};

}  // namespace command

/// From the renderer.
namespace report {

/// The window is open.
struct Started {
  std::string driver;  // Empty for a software renderer, which may only be standing in for a wedged GPU.
  bool isOnConsole = false;
};

/// The heartbeat, from the thread that draws.
struct Heartbeat {
  double frameRate = 0;
  double scale = 1;
  double cost = 0;  // As in Prepare.
  double seconds = 0;
  int width = 0;
  int height = 0;
  std::int64_t frames = 0;    // That this renderer has put on the screen.
  std::size_t glObjects = 0;  // After the last fade.
};

/// How many shaders the file holds.
struct ShaderCount {
  std::size_t count = 1;
};

struct FilesRead {
  FileStamps files;
};

struct Ready {
  std::string title;
  std::string author;
};

struct Failed {
  std::string reason;
};

/// The fade is over, and the shader before is about to be destroyed.
struct Unloading {};
/// That is done too.
struct FadeFinished {};
struct BlankedByNan {};
struct Touched {};

struct Pressed {
  PlayerCommand command = PlayerCommand::Next;
};

struct Reply {
  int requestId = 0;
  std::string error;  // Empty after a success.
};

}  // namespace report

using RendererCommand = std::variant<command::Preload, command::StartFade, command::PlaybackState,
                                     command::SetUniform, command::Screenshot>;
using Report = std::variant<report::Started, report::Heartbeat, report::ShaderCount, report::FilesRead,
                            report::Ready, report::Failed, report::Unloading, report::FadeFinished,
                            report::BlankedByNan, report::Touched, report::Pressed, report::Reply>;

/// These are the renderer's descriptors for the pipes from and to its supervisor.
constexpr int kCommandPipe = 3;
constexpr int kReportPipe = 4;

[[nodiscard]] std::string encodeMessage(const RendererCommand& command);

/// Removes the first message from `received`, if all of it has arrived.
template <typename Message>
[[nodiscard]] std::optional<Message> takeMessage(std::string& received);

/// Any thread of the renderer may call this.
void sendMessage(int pipe, const Report& report);

}  // namespace mainimage::kiosk
