#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compat/model/uniforms.h"
#include "player/session/commands.h"

namespace mainimage::kiosk {

using Words = std::vector<std::string>;

/// A remote command with its arguments, from the control socket, OSC or the keyboard.
struct Request {
  PlayerCommand command = PlayerCommand::Status;
  std::string text;  // A name or a path.
  UniformValue value;
  std::optional<bool> isOn;  // Without a value, the command toggles.
};

/// Reads words such as "set", "tint", "1,0.5", "0". `sender` is Owner or Anyone. Throws InputError.
[[nodiscard]] Request parseRequest(const Words& words, RemoteAccess sender);

}  // namespace mainimage::kiosk
