// What a kiosk keeps across restarts. docs/reference/kiosk.md has the format.
#pragma once

#include <filesystem>

#include "player/kiosk/scheduler/shader_history.h"

namespace mainimage::kiosk {

struct State {
  ShaderHistory::Saved history;
  std::string source;    // What the kiosk was last started with.
  std::string playlist;  // If the source is a playlist file, its last text that could be parsed.

  bool operator==(const State&) const = default;
};

[[nodiscard]] std::string encodeState(const State& state);
/// Throws InputError.
[[nodiscard]] State decodeState(std::string_view text);

class StateFile {
 public:
  explicit StateFile(const std::filesystem::path& folder) : path_(folder / "state.json") {}

  /// Returns an empty state if there is no file. Renames one that cannot be read, and throws InputError.
  [[nodiscard]] State load();
  /// Saves atomically, so that a power cut leaves the old state or the new. Throws SystemError.
  void save(const State& state);

 private:
  std::filesystem::path path_;
  std::string saved_;  // An unchanged state is not written again, to spare SD cards.
};

}  // namespace mainimage::kiosk
