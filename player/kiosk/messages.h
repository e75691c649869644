// What the supervisor and its renderer say to each other. Both are the same build, so nothing has a version.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compat/uniforms.h"
#include "player/commands.h"

namespace mainimage::kiosk {

/// Files, each with what stampOf() said of it.
using Stamps = std::map<std::string, std::string>;

/// One appearance of one shader.
struct Cue {
  std::string file;
  std::size_t number = 1;  // Within the file.
  std::string title;       // These two, where not empty, replace the shader's own.
  std::string author;
  std::string audio;
  UniformValues uniforms;

  bool operator==(const Cue&) const = default;
};

/// To the renderer.
namespace order {

/// Loads a shader while the last plays on. Either Ready or Failed answers it, before the next is sent.
struct Prepare {
  Cue cue;
  double cost = 0;       // Seconds for a million pixels, or 0 if nobody knows yet.
  bool isAlone = false;  // What shows stands still from now on, so that a fault can only be this one's.
};

/// Fades to what is prepared, or to the built-in shader. Arrived answers it.
struct Begin {
  bool isStandby = false;
  double fadeSeconds = 0;
  double captionSeconds = 0;
};

struct Manner {
  bool isOpen = true;  // If not, the shaders are dropped and the screen is black.
  bool isPaused = false;
  bool isMuted = false;
  bool wanders = false;
  double frameRate = 60;
  double lowestScale = 0.25;

  bool operator==(const Manner&) const = default;
};

/// These two get an Answer with their ticket.
struct Adjust {
  int ticket = 0;
  std::string name;
  UniformValue value;
};

struct Capture {
  int ticket = 0;
  std::string file;
};

}  // namespace order

/// From the renderer.
namespace report {

/// The window is open.
struct Hello {
  std::string driver;  // Empty for a software renderer, which may only be standing in for a wedged GPU.
  bool isOnConsole = false;
};

/// The heartbeat, from the thread that draws.
struct Pulse {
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
struct Counted {
  std::size_t count = 1;
};

struct Imported {
  Stamps files;
};

struct Ready {
  std::string title;
  std::string author;
};

struct Failed {
  std::string reason;
};

/// The fade is over, and the shader before is about to be destroyed.
struct Clearing {};
/// That is done too.
struct Arrived {};
struct Decayed {};
struct Touched {};

struct Pressed {
  PlayerCommand command = PlayerCommand::Next;
};

struct Answer {
  int ticket = 0;
  std::string error;  // Empty after a success.
};

}  // namespace report

using Order = std::variant<order::Prepare, order::Begin, order::Manner, order::Adjust, order::Capture>;
using Report = std::variant<report::Hello, report::Pulse, report::Counted, report::Imported, report::Ready,
                            report::Failed, report::Clearing, report::Arrived, report::Decayed,
                            report::Touched, report::Pressed, report::Answer>;

/// Over a socket that keeps packets apart, from any thread. It never waits, and says whether it could send.
bool sendMessage(int socket, const Order& order);
bool sendMessage(int socket, const Report& report);

/// Nothing once the other end has gone, and if a socket that does not wait is empty.
template <typename Message>
[[nodiscard]] std::optional<Message> receiveMessage(int socket);

/// Ends a wait in receiveMessage().
void stopReceiving(int socket);

}  // namespace mainimage::kiosk
