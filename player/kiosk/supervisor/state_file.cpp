#include "player/kiosk/supervisor/state_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/json.h"
#include "compat/base/pattern.h"
#include "compat/os/files.h"
#include "compat/os/system.h"
#include "player/kiosk/limits.h"

namespace mainimage::kiosk {
namespace fs = std::filesystem;
namespace {

constexpr int kStateFormat = 1;
constexpr double kLargestCount = 1e6;

/// Calls `visit` with the name and the member of each stored field.
void forEachField(auto&& record, const auto& visit) {
  visit("files", &ShaderRecord::files, record);
  visit("setup", &ShaderRecord::setup, record);
  visit("count", &ShaderRecord::count, record);
  visit("cost", &ShaderRecord::cost, record);
  visit("proven", &ShaderRecord::isProven, record);
  visit("suspect", &ShaderRecord::isSuspect, record);
  visit("faults", &ShaderRecord::faults, record);
  visit("strikes", &ShaderRecord::strikes, record);
  visit("awaitsWitness", &ShaderRecord::awaitsWitness, record);
  visit("quarantined", &ShaderRecord::isQuarantined, record);
  visit("reason", &ShaderRecord::reason, record);
}

/// JSON cannot hold the name of a file that is not UTF-8.
std::string escapePath(const std::string& path) {
  std::string text;
  for (const unsigned char byte : path)
    text +=
        byte == '%' || byte > '~' ? fmt::format("%{:02X}", byte) : std::string(1, static_cast<char>(byte));
  return text;
}

std::string unescapePath(const std::string& text) {
  static const Pattern escape("%([0-9A-F]{2})");
  return escape.replace(text, [](const Match& match) {
    return std::string(1, static_cast<char>(std::stoi(std::string(match[1]), nullptr, 16)));
  });
}

template <typename Field>
void readField(const Json& fields, const char* name, Field& field) {
  if constexpr (std::is_integral_v<Field> && !std::is_same_v<Field, bool>) {
    // The library would cast a number of any size.
    field =
        static_cast<Field>(std::clamp(fields.value(name, static_cast<double>(field)), 0.0, kLargestCount));
  } else {
    field = fields.value(name, field);
  }
}

ShaderRecord withPaths(ShaderRecord record, std::string (*convert)(const std::string&)) {
  for (const auto& [path, stamp] : std::exchange(record.files, {})) record.files[convert(path)] = stamp;
  return record;
}

}  // namespace

std::string encodeState(const State& state) {
  Json shaders = Json::object();
  for (const auto& entry : state.memory.records) {
    Json& fields = shaders[entry.first] = Json::object();
    forEachField(withPaths(entry.second, escapePath),
                 [&](const char* name, auto member, const ShaderRecord& record) {
                   if (record.*member != ShaderRecord().*member) fields[name] = record.*member;
                 });
  }
  const Json json = {{"format", kStateFormat},          {"source", escapePath(state.source)},
                     {"playlist", state.playlist},      {"driver", state.memory.driver},
                     {"onTrial", state.memory.onTrial}, {"shaders", shaders}};
  return json.dump(1, ' ', true, Json::error_handler_t::replace) + "\n";
}

State decodeState(std::string_view text) try {
  const Json json = parseJson(text);
  if (json.at("format") != kStateFormat)
    throw InputError("bad-state", fmt::format("it is not of format {}", kStateFormat));
  State state{{.driver = json.value("driver", ""), .onTrial = json.value("onTrial", std::set<std::string>())},
              unescapePath(json.value("source", "")),
              json.value("playlist", "")};
  for (const auto& entry : json.at("shaders").items()) {
    ShaderRecord& read = state.memory.records[entry.key()];
    forEachField(read, [&](const char* name, auto member, ShaderRecord& record) {
      readField(entry.value(), name, record.*member);
    });
    read = withPaths(read, unescapePath);
    read.count = std::clamp<std::size_t>(read.count, 1, kMaxPlaylistItems);
  }
  return state;
} catch (const Json::exception& error) {
  throw InputError("bad-state", error.what());
}

State StateFile::load() {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_.parent_path(), ignored)) {
    if (entry.path().extension() == ".part") fs::remove(entry, ignored);  // Left by a power cut.
  }
  if (!fs::exists(path_, ignored)) return {};
  try {
    return decodeState(saved_ = readFile(path_));
  } catch (const InputError& error) {
    const fs::path aside = path_.string() + ".unread";
    fs::rename(path_, aside, ignored);
    throw InputError("bad-state", fmt::format("the state file is put aside as {}, because {}", aside.string(),
                                              error.diagnostics().front().message));
  }
}

void StateFile::save(const State& state) {
  std::string text = encodeState(state);
  if (text == saved_) return;
  std::error_code ignored;
  fs::create_directories(path_.parent_path(), ignored);
  writeFile(path_, text, PendingFile::Flush::ToDisk);
  saved_ = std::move(text);
}

}  // namespace mainimage::kiosk
