#include "player/kiosk/supervisor/state_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/json.h"
#include "compat/os/files.h"
#include "compat/os/system.h"
#include "player/kiosk/limits.h"

namespace mainimage::kiosk {
namespace fs = std::filesystem;
namespace {

constexpr int kStateFormat = 1;

/// Calls `visit` with the key and the member of each field that is stored as it is.
void forEachField(const auto& visit) {
  visit("setup", &ShaderRecord::setup);
  visit("count", &ShaderRecord::count);
  visit("cost", &ShaderRecord::cost);
  visit("proven", &ShaderRecord::isProven);
  visit("suspect", &ShaderRecord::isSuspect);
  visit("faults", &ShaderRecord::faults);
  visit("strikes", &ShaderRecord::strikes);
  visit("awaitsWitness", &ShaderRecord::awaitsWitness);
  visit("quarantined", &ShaderRecord::isQuarantined);
  visit("reason", &ShaderRecord::reason);
}

ShaderRecord decodeRecord(const Json& fields) {
  ShaderRecord record;
  forEachField([&]<typename Field>(const char* key, Field ShaderRecord::*member) {
    if constexpr (std::is_integral_v<Field> && !std::is_same_v<Field, bool>) {
      // The JSON library would cast a number of any size.
      record.*member = static_cast<Field>(std::clamp(fields.value(key, 0.0), 0.0, 1e6));
    } else {
      record.*member = fields.value(key, Field());
    }
  });
  record.count = std::clamp<std::size_t>(record.count, 1, kMaxPlaylistItems);
  for (const auto& [path, stamp] : fields.value("files", FileStamps()))
    record.files[unescapeNonAscii(path)] = stamp;
  return record;
}

}  // namespace

// Paths are escaped, since JSON cannot hold a file name that is not UTF-8.
std::string encodeState(const State& state) {
  Json shaders = Json::object();
  for (const auto& entry : state.history.records) {
    Json& fields = shaders[entry.first] = Json::object();
    for (const auto& [path, stamp] : entry.second.files) fields["files"][escapeNonAscii(path)] = stamp;
    forEachField([&](const char* key, auto member) {
      if (entry.second.*member != ShaderRecord().*member) fields[key] = entry.second.*member;
    });
  }
  const Json json = {{"format", kStateFormat},           {"source", escapeNonAscii(state.source)},
                     {"playlist", state.playlist},       {"driver", state.history.driver},
                     {"onTrial", state.history.onTrial}, {"shaders", shaders}};
  return json.dump(1, ' ', true, Json::error_handler_t::replace) + "\n";
}

State decodeState(std::string_view text) try {
  const Json json = parseJson(text);
  if (json.at("format") != kStateFormat)
    throw InputError("bad-state",
                     fmt::format("This version of mainimage reads only format {}.", kStateFormat));
  State state{{.driver = json.value("driver", ""), .onTrial = json.value("onTrial", std::set<std::string>())},
              unescapeNonAscii(json.value("source", "")),
              json.value("playlist", "")};
  for (const auto& entry : json.at("shaders").items())
    state.history.records[entry.key()] = decodeRecord(entry.value());
  return state;
} catch (const Json::exception& error) {
  throw InputError("bad-state", error.what());
}

State StateFile::load() {
  std::error_code ignored;
  if (!fs::exists(path_, ignored)) return {};
  try {
    return decodeState(saved_ = readFile(path_));
  } catch (const InputError& error) {
    fs::path aside = path_.string() + ".unread";
    for (int number = 2; fs::exists(aside, ignored); ++number)
      aside = fmt::format("{}.unread-{}", path_.string(), number);
    fs::rename(path_, aside, ignored);
    throw InputError("bad-state", fmt::format("The state file cannot be read, and was renamed to {}. {}",
                                              aside.string(), error.diagnostics().front().message));
  }
}

void StateFile::save(const State& state) {
  std::string text = encodeState(state);
  if (text == saved_) return;
  std::error_code ignored;
  fs::create_directories(path_.parent_path(), ignored);
  writeFile(path_, text, {.mayReplaceInput = true, .flushesToDisk = true});
  saved_ = std::move(text);
}

}  // namespace mainimage::kiosk
