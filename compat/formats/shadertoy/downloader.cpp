#include "compat/formats/shadertoy/downloader.h"

#include <fmt/format.h>

#include <cctype>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/shadertoy/shadertoy.h"
#include "compat/media/stock_media.h"
#include "compat/os/files.h"
#include "compat/os/temporary_file.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

/// Returns the path of a channel's file on Shadertoy, or an empty string if it is not a stock file. Any plain
/// file name in /media/a/ is accepted too, because Shadertoy may have stock files newer than our list.
std::string downloadPathOf(const Channel& channel) {
  if (!needsFile(channel.kind) || channel.media.chosenByUser) return "";
  if (const StockAsset* stock = findStockByPath(channel.media.path))
    return stock->kind == ChannelKind::CubemapFile || channel.kind != ChannelKind::CubemapFile
               ? shadertoyPathOf(*stock)
               : "";
  static const Pattern stockPath(R"(/media/a/[\w-][\w.-]*\.[\w-]*\z)");
  return stockPath.matchAt(channel.media.path) ? channel.media.path : "";
}

std::string setting(const char* name) {
  return std::string(trim(environmentValue(name)));
}

}  // namespace

struct ShadertoyDownloader::Shared {
  using Clock = std::chrono::steady_clock;

  std::stop_source stop;
  std::mutex mutex;
  /// Recent errors and their times, by path. The empty path stands for an error that concerns every download.
  std::map<std::string, std::pair<Diagnostics, Clock::time_point>> failures;

  void rethrowRecentFailure(const std::string& path) {
    const std::scoped_lock lock(mutex);
    for (const auto& [key, failure] : failures) {
      const bool isRecent = Clock::now() - failure.second < std::chrono::minutes(10);
      if (isRecent && (key.empty() || key == path)) throw InputError(failure.first);
    }
  }

  void recordFailure(const std::string& path, const Diagnostics& errors) {
    const std::scoped_lock lock(mutex);
    failures[errors.front().id == "bad-download" ? path : ""] = {errors, Clock::now()};
  }
};

ShadertoyDownloader::ShadertoyDownloader() : ShadertoyDownloader({}, {}) {
  goOffline();
}

ShadertoyDownloader::ShadertoyDownloader(ApiSettings settings, fs::path folder)
    : settings_(std::move(settings)), folder_(std::move(folder)), shared_(std::make_shared<Shared>()) {}

ShadertoyDownloader ShadertoyDownloader::forUser() {
  ApiSettings settings{.key = setting("SHADERTOY_API_KEY")};
  if (const std::string base = setting("MAINIMAGE_SITE"); !base.empty())
    settings.base = base.substr(0, base.find_last_not_of('/') + 1);
  ShadertoyDownloader downloader(settings, dataFolder());
  if (const std::string offline = setting("MAINIMAGE_OFFLINE"); !offline.empty() && offline != "0")
    downloader.goOffline();
  return downloader;
}

Collection ShadertoyDownloader::open(const std::string& id) const {
  if (!folder_.empty()) {
    try {
      return readShadertoyJson(readFile(storedShaderPath(id)), {id});
    } catch (const InputError&) {
      // The shader is not stored, or the copy is damaged.
    }
  }
  return readShadertoyJson(fetch(id), {id});
}

std::string ShadertoyDownloader::fetch(const std::string& id) const {
  if (isOffline_) {
    std::error_code ignored;
    if (!folder_.empty() && fs::exists(storedShaderPath(id), ignored)) return readFile(storedShaderPath(id));
    throw InputError(
        "offline",
        fmt::format("{0} is neither a file nor the id of a shader fetched before, and this run is offline "
                    "(--offline, MAINIMAGE_OFFLINE or `check`). Download it with `mainimage fetch {0}`.",
                    id));
  }
  std::string json = ShadertoyClient(settings_, shared_->stop.get_token()).shader(id);
  // Only a shader that loads may replace the stored one. It still plays if it cannot be stored.
  std::ignore = readShadertoyJson(json, {id}).pick();
  std::ignore = store(storedShaderPath(id), json);
  return json;
}

void ShadertoyDownloader::fetchMedia(Shader& shader, const MediaLibrary& library) const {
  if (isOffline_) return;
  std::optional<ShadertoyClient> client;
  const auto download = [&](const std::string& path) {
    shared_->rethrowRecentFailure(path);
    try {
      if (!client) client.emplace(settings_, shared_->stop.get_token());
      return client->media(path);
    } catch (const Error& error) {
      shared_->recordFailure(path, error.diagnostics());
      throw;
    }
  };

  std::set<std::string> reported;
  for (const Pass& pass : shader.passes) {
    for (const Channel& channel : pass.channels) {
      const std::string path = downloadPathOf(channel);
      if (path.empty() || library.has(shader, channel)) continue;
      try {
        for (int face = 0; face < fileCountOf(channel.kind); ++face) {
          const fs::path facePath = cubemapFace(path, face);
          std::string bytes = download(facePath.string());
          if (store(folder_ / "media" / facePath.filename(), bytes)) continue;
          shader.embedded[cubemapFace(channel.media.path, face).string()] =
              std::make_shared<const EmbeddedFile>(std::move(bytes));
        }
      } catch (const Error& error) {
        const Diagnostic& cause = error.diagnostics().front();
        if (!reported.insert(cause.id == "bad-download" ? path : cause.id).second) continue;
        shader.notes.push_back({Severity::Warning, cause.id,
                                fmt::format("Cannot download {}. {}", describeMedia(path), cause.message),
                                nameOf(pass)});
      }
    }
  }
}

void ShadertoyDownloader::cancel() const {
  shared_->stop.request_stop();
}

// "XsXGRn" is stored as XsXGRn-101110.json. The digits mark the capitals, for file systems that ignore case.
fs::path ShadertoyDownloader::storedShaderPath(const std::string& id) const {
  std::string capitals;
  for (const unsigned char c : id) capitals += std::isupper(c) != 0 ? '1' : '0';
  return shaderFolder() / fs::path(fmt::format("{}-{}.json", id, capitals)).filename();
}

bool ShadertoyDownloader::store(const fs::path& file, std::string_view bytes) const {
  if (folder_.empty()) return false;
  try {
    fs::create_directories(file.parent_path());
    writeFile(file, bytes, {.mayReplaceInput = true});
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace mainimage
