// #iChannel0 "file://stone.png" and #iChannel0::WrapMode "Clamp", in both directions.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "compat/formats/folder/directives.h"

namespace mainimage::folder {

constexpr std::string_view kFileScheme = "file://";

/// What stands for "{}" in the names of a cubemap's faces, +X to -Z. The first set that exists counts.
constexpr std::array<std::array<std::string_view, 6>, 4> kFaceNames = {
    {{"e", "w", "u", "d", "n", "s"},
     {"east", "west", "up", "down", "north", "south"},
     {"px", "nx", "py", "ny", "pz", "nz"},
     {"posx", "negx", "posy", "negy", "posz", "negz"}}};

/// All that the directives of one pass say of one channel.
struct ChannelRequest {
  std::optional<Directive> origin;  // The one that gave the source.
  std::string source;
  std::optional<ChannelKind> type;
  std::optional<bool> isMagNearest;
  std::optional<std::size_t> minFilter;
  std::optional<Wrap> wrap;
  std::optional<bool> flip;
  std::optional<bool> redOnly;

  /// Takes a directive whose name is that of this channel.
  void read(Directive& directive);

  /// The channel, with the source as its media's path. A file of code is a Buffer with that path.
  [[nodiscard]] Channel channel() const;
};

/// The lines that bind channel `index`. `file` is where its media or its pass lies, "self", or empty.
[[nodiscard]] std::string directivesFor(int index, const Channel& channel, const std::string& file);

}  // namespace mainimage::folder
