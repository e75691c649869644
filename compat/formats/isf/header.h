// The JSON in the first comment of an ISF file, which describes its inputs and passes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compat/model/shader.h"

namespace mainimage::isf {

enum class InputType { Event, Bool, Long, Float, Point, Color, Image, Cube, Audio, AudioFft };

/// Returns the "TYPE" of an input.
[[nodiscard]] std::string_view wordFor(InputType type);

/// A point2D input with this key of ours follows the mouse. Other hosts ignore the key.
constexpr const char* kFollowsKey = "FOLLOWS";

struct Input {
  std::string name;
  InputType type = InputType::Float;
  UniformValue initial;
  UniformHint hint;     // For audio, `highest` is the number of samples, or 0 for the default.
  std::string follows;  // It is "iMouse.xy", "iMouse.zw", "iPointer.xy" or empty.
};

struct ImportedImage {
  std::string name;
  ChannelKind kind = ChannelKind::Texture;
  std::string path;
};

struct Header {
  ShaderInfo info;
  std::vector<Input> inputs;
  std::vector<ImportedImage> imported;
  std::vector<BufferSettings> targets;  // Each name occurs once.
  std::vector<std::string> passes;  // The target of each pass, or "" if it has none. There is at least one.
};

/// Returns the JSON in the first block comment that starts with "{", as a view into `text`.
[[nodiscard]] std::optional<std::string_view> findHeader(std::string_view text);

/// Reads version 1 and 2. Code without a header has no inputs and one pass. Throws InputError.
[[nodiscard]] Header readHeader(const Code& code);

}  // namespace mainimage::isf
