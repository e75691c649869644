// What a kiosk keeps across restarts. docs/reference/kiosk.md has the format.
#pragma once

#include <filesystem>

#include "player/kiosk/scheduler/shader_history.h"

namespace mainimage::kiosk {

struct State {
  ShaderHistory::Memory memory;
  std::string source;    // What the kiosk was last started with,
  std::string playlist;  // and if that is a playlist, its last text that could be read.

  bool operator==(const State&) const = default;
};

[[nodiscard]] std::string encodeState(const State& state);
/// Throws InputError.
[[nodiscard]] State decodeState(std::string_view text);

class StateFile {
 public:
  explicit StateFile(const std::filesystem::path& folder) : path_(folder / "state.json") {}

  /// A blank state if there is no file. One that cannot be read is put aside, and InputError says so.
  [[nodiscard]] State load();
  /// Whenever the power is cut, the file holds this state or the last. Throws SystemError.
  void save(const State& state);

 private:
  std::filesystem::path path_;
  std::string saved_;  // To spare a memory card from being written in vain.
};

}  // namespace mainimage::kiosk
