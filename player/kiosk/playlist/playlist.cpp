#include "player/kiosk/playlist/playlist.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/base/diagnostic.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/os/files.h"
#include "compat/os/paths.h"
#include "player/kiosk/limits.h"
#include "runtime/media/live_input.h"

// toml++'s assertions do not hold for every damaged file, and NDEBUG would turn them into assumptions.
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_ENABLE_FORMATTERS 0
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

namespace mainimage::kiosk {
namespace fs = std::filesystem;
namespace {

constexpr int kPlaylistFormat = 1;
constexpr std::size_t kMaxTextBytes = 4096;
constexpr std::size_t kMaxUniformNumbers = 4096;  // For one entry.

class PlaylistReader {
 public:
  PlaylistReader(std::string_view text, fs::path file) : text_(text), file_(std::move(file)) {}

  [[nodiscard]] Playlist read() const {
    // toml++ limits the nesting of brackets, but recurses through dotted keys without a limit.
    static const Pattern deepKey(R"((?:\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*){64})");
    if (deepKey.isIn(text_)) fail({}, "A key may have at most 64 parts.");
    toml::table root;
    try {
      // toml++ has undefined behaviour on some non-ASCII letters, such as é, so they are escaped first.
      root = toml::parse(escapeNonAscii(text_));
    } catch (const toml::parse_error& error) {
      static const Pattern curlyQuote(R"(=[\s\[]*(?:“|”|„|‘))");
      fail(error.source(),
           absl::StrReplaceAll(std::string(error.description()), {{"'%'", "a special character"}}) +
               (curlyQuote.isIn(text_) ? ". Text needs straight quotes, not curly quotes." : "."));
    }
    if (const toml::node* format = root.get("format"); format && format->value<int>() != kPlaylistFormat)
      fail(format->source(), fmt::format("This version of mainimage reads only format {}.", kPlaylistFormat));
    Playlist playlist;
    PlaylistEntry defaults;
    if (const toml::node* audio = root.get("audio")) defaults.spec.audio = audioOf(*audio);
    for (const auto& [key, node] : root) {
      if (key == "play") {
        for (const toml::node* each : listOf(node)) playlist.entries.push_back(entryOf(*each, defaults));
      } else if (key != "format" && key != "audio") {
        readSetting(key.str(), node, playlist.settings);
      }
    }
    if (playlist.entries.empty())
      fail({}, "The playlist has no [[play]] entry, so there is nothing to show.");
    return playlist;
  }

 private:
  void readSetting(std::string_view key, const toml::node& node, PlaylistSettings& settings) const {
    if (key == "shuffle") {
      settings.shuffles = boolOf(node);
    } else if (key == "wander") {
      settings.wanders = boolOf(node);
    } else if (key == "duration") {
      settings.duration = durationOf(node, kMinDurationSeconds, kMaxDurationSeconds);
    } else if (key == "fade") {
      settings.fade = durationOf(node, 0, kMaxFadeSeconds);
    } else if (key == "caption") {
      settings.caption = durationOf(node, 0, kMaxDurationSeconds);
    } else if (key == "hold") {
      settings.hold = durationOf(node, 0, kMaxDurationSeconds);
    } else if (key == "restart_after") {
      settings.restartAfter = durationOf(node, 1, kMaxDurationSeconds);
    } else if (key == "fps") {
      settings.frameRate = numberOf(node, 1, kMaxFrameRate);
    } else if (key == "min_scale") {
      settings.minScale = numberOf(node, 0.05, 1);
    } else if (key == "hours") {
      for (const toml::node* each : listOf(node)) settings.hours.spans.push_back(spanOf(*each));
    } else if (key == "closed") {
      for (const toml::node* each : listOf(node)) settings.hours.closedDays.insert(dayOf(*each));
    } else {
      fail(node.source(),
           fmt::format("Unknown setting \"{}\". The settings are format, shuffle, duration, fade, "
                       "caption, hold, wander, fps, min_scale, restart_after, audio, hours, "
                       "closed and [[play]].",
                       key));
    }
  }

  [[nodiscard]] PlaylistEntry entryOf(const toml::node& table, PlaylistEntry entry) const {
    if (!table.is_table() || !table.as_table()->contains("source"))
      fail(table.source(), "Each [[play]] needs a line such as source = \"ocean.json\".");
    for (const auto& [key, node] : *table.as_table()) {
      if (key == "source") {
        entry.spec.file = pathOf(node);
      } else if (key == "pick") {
        entry.spec.number = static_cast<std::size_t>(numberOf(node, 1, kMaxPlaylistItems));
        entry.isPicked = true;
      } else if (key == "duration") {
        entry.duration = durationOf(node, kMinDurationSeconds, kMaxDurationSeconds);
      } else if (key == "title") {
        entry.spec.title = textOf(node);
      } else if (key == "author") {
        entry.spec.author = textOf(node);
      } else if (key == "audio") {
        entry.spec.audio = audioOf(node);
      } else if (key == "uniforms") {
        entry.spec.uniforms = uniformsOf(node);
      } else {
        fail(node.source(),
             fmt::format("Unknown key \"{}\". A [[play]] takes source, pick, duration, title, author, "
                         "audio and uniforms. Other settings go above the first [[play]].",
                         key.str()));
      }
    }
    return entry;
  }

  [[nodiscard]] UniformValues uniformsOf(const toml::node& table) const {
    if (!table.is_table())
      fail(table.source(), "Expected uniforms such as { speed = 2, tint = [1, 0.5, 0] }.");
    UniformValues uniforms;
    std::size_t size = 0;
    for (const auto& [name, node] : *table.as_table()) {
      UniformValue& value = uniforms[std::string(name.str())];
      for (const toml::node* each : listOf(node))
        value.push_back(each->is_boolean() ? boolOf(*each) : numberOf(*each, -1e38, 1e38));
      size += value.size() + name.length();
    }
    if (size > kMaxUniformNumbers) fail(table.source(), "This entry has too many uniforms.");
    return uniforms;
  }

  /// A single value is accepted as a list of one.
  static std::vector<const toml::node*> listOf(const toml::node& node) {
    if (!node.is_array()) return {&node};
    std::vector<const toml::node*> list;
    for (const toml::node& each : *node.as_array()) list.push_back(&each);
    return list;
  }

  [[nodiscard]] bool boolOf(const toml::node& node) const {
    if (!node.is_boolean()) fail(node.source(), "Expected true or false.");
    return node.as_boolean()->get();
  }

  [[nodiscard]] double numberOf(const toml::node& node, double min, double max) const {
    const double number = node.value_or(std::nan(""));
    if (number >= min && number <= max) return number;
    fail(node.source(), fmt::format("Expected a number from {} to {}.", min, max));
  }

  [[nodiscard]] Duration durationOf(const toml::node& node, double min, double max) const {
    const std::optional<double> seconds =
        node.is_string() ? parseSeconds(textOf(node)) : node.value<double>();
    if (seconds >= min && seconds <= max) return fromSeconds(*seconds);
    fail(node.source(),
         fmt::format(R"(Expected a time from {} to {} seconds, written like 90, "90s", "5m" or "2h".)", min,
                     max));
  }

  [[nodiscard]] std::string textOf(const toml::node& node) const {
    std::string text = unescapeNonAscii(node.value_or(""));
    if (!node.is_string() || text.size() > kMaxTextBytes)
      fail(node.source(), fmt::format("Expected text in quotes, of at most {} bytes.", kMaxTextBytes));
    return text;
  }

  [[nodiscard]] std::string pathOf(const toml::node& node) const {
    const std::string path = textOf(node);
    if (path.empty()) fail(node.source(), "Expected the name of a file or a folder.");
    return normalPath(pathFrom(file_.parent_path(), withHomeExpanded(path))).string();
  }

  [[nodiscard]] std::string audioOf(const toml::node& node) const {
    const std::string audio = textOf(node);
    return audio.empty() || audio == "mic" || audio == kSystemAudio ? audio : pathOf(node);
  }

  [[nodiscard]] OpeningSpan spanOf(const toml::node& node) const {
    if (const std::optional<OpeningSpan> span = parseOpeningSpan(textOf(node))) return *span;
    fail(node.source(),
         R"(Expected hours such as "09:00-17:30", "Tue-Fri 10:00-18:00" or "Fri,Sat 20:00-02:00".)");
  }

  [[nodiscard]] std::chrono::local_days dayOf(const toml::node& node) const {
    if (!node.is_date()) fail(node.source(), "Expected a date without quotes, such as 2030-12-25.");
    const toml::date date = node.as_date()->get();
    return std::chrono::local_days(std::chrono::year(date.year) / date.month / date.day);
  }

  [[noreturn]] void fail(const toml::source_region& where, const std::string& message) const {
    const std::vector<std::string_view> lines = splitLines(text_);
    const std::size_t line = std::min<std::size_t>(where.begin.line, lines.size());
    const Location location = {file_.filename().string(), static_cast<int>(line),
                               line > 0 ? std::string(lines[line - 1]) : ""};
    throw InputError({{.id = "bad-playlist", .message = unescapeNonAscii(message), .location = location}});
  }

  std::string_view text_;
  fs::path file_;
};

}  // namespace

std::string escapeNonAscii(std::string_view text) {
  std::string escaped;
  for (const unsigned char byte : text)
    escaped +=
        byte == '%' || byte > '~' ? fmt::format("%{:02X}", byte) : std::string(1, static_cast<char>(byte));
  return escaped;
}

std::string unescapeNonAscii(std::string_view text) {
  static const Pattern escape("%([0-9A-F]{2})");
  return escape.replace(text, [](const Match& match) {
    return std::string(1, static_cast<char>(std::stoi(std::string(match[1]), nullptr, 16)));
  });
}

std::optional<double> parseSeconds(std::string_view text) {
  static const Pattern pattern(R"(\s*(\d{1,12}(?:\.\d{0,12})?|\.\d{1,12})\s*(s|min|m|h|d|)\s*\z)");
  const std::optional<Match> match = pattern.matchAt(text);
  if (!match) return std::nullopt;
  const std::string_view unit = (*match)[2];
  return std::stod(std::string((*match)[1])) * (unit == "d"             ? 86400
                                                : unit == "h"           ? 3600
                                                : unit.starts_with('m') ? 60
                                                                        : 1);
}

bool isPlaylistFile(const fs::path& file) {
  if (lowercase(file.extension().string()) == ".toml") return true;
  try {
    return std::ranges::count(splitLines(readPlaylistText(file)), "[[play]]", trim) > 0;
  } catch (const InputError&) {
    return false;
  }
}

std::string readPlaylistText(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error)
    throw InputError("unreadable", fmt::format("Cannot read {}: {}.", file.string(), error.message()));
  if (size > kMaxPlaylistBytes)
    throw InputError("too-large",
                     fmt::format("A playlist may have at most {} MiB.", kMaxPlaylistBytes >> 20));
  return decodeText(readFile(file));
}

Playlist parsePlaylist(std::string_view text, const fs::path& file) {
  return PlaylistReader(text, file).read();
}

}  // namespace mainimage::kiosk
