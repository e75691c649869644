// Reads and writes channel directives, such as #iChannel0 "file://stone.png" and #iKeyboard.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include <vector>
#include "compat/formats/folder/directives.h"
#include "compat/model/shader.h"

namespace mainimage::folder {

/// The words that replace "{}" in the names of a cubemap's faces, +X to -Z. The first complete set is used.
constexpr std::array<std::array<std::string_view, 6>, 4> kFaceNames = {
    {{"e", "w", "u", "d", "n", "s"},
     {"east", "west", "up", "down", "north", "south"},
     {"px", "nx", "py", "ny", "pz", "nz"},
     {"posx", "negx", "posy", "negy", "posz", "negz"}}};

struct MinFilter {
  bool isMipmapped = false;
  bool isNearest = false;
  bool isMipNearest = false;

  bool operator==(const MinFilter&) const = default;
};

/// The settings that the directives of one pass give one channel.
struct ChannelRequest {
  std::optional<Directive> origin;  // The directive that named the source.
  std::string source;
  std::optional<ChannelKind> type;
  std::optional<bool> isMagNearest;
  std::optional<MinFilter> minFilter;
  std::optional<Wrap> wrap;
  std::optional<bool> flip;
  std::optional<bool> redOnly;

  /// Applies a directive for this channel.
  void read(Directive& directive);

  /// Builds the channel, with the source file as its media path. A shader source file gives a Buffer channel.
  /// `detected` is the kind of media that the source file holds, if any.
  [[nodiscard]] Channel channel(std::optional<ChannelKind> detected = {}) const;
};

/// Returns the lines that bind channel `index`. `file` is the path of its media or pass, "self", or empty.
/// Without a file, stock media is bound by its name.
[[nodiscard]] std::string directivesFor(int index, const Channel& channel, const std::string& file);

/// A name that the VS Code extension provides, and the line of GLSL that defines it.
struct Definition {
  std::string name;
  std::string line;
};

/// Defines what #iKeyboard provides: iKeyboard, the Key_ constants, isKeyDown, isKeyPressed and isKeyToggled.
[[nodiscard]] std::vector<Definition> keyboardDefinitions(int channel);

/// Shadertoy's keyboard texture has no row for releases, so this pass remembers the previous frame's keys.
[[nodiscard]] Pass keyReleasePass(int buffer);
/// Defines isKeyReleased, which reads that pass on `channel`.
[[nodiscard]] Definition keyReleaseDefinition(int channel);

}  // namespace mainimage::folder
