#include "compat/site/site.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "compat/base/files.h"
#include "compat/base/text.h"
#include "compat/import/site_json.h"
#include "compat/media/embedded_file.h"
#include "compat/media/stock_media.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

/// Where the site has a channel's file; empty if it is not the site's. A shader chooses no more of the
/// address than one plain name, which allows for stock files that are newer than our list.
std::string downloadPathOf(const Channel& channel) {
  if (!needsFile(channel.kind) || channel.media.chosenByUser) return "";
  if (const StockAsset* stock = findStockByPath(channel.media.path))
    return stock->kind == ChannelKind::CubemapFile || channel.kind != ChannelKind::CubemapFile
               ? sitePathOf(*stock)
               : "";
  const std::string name = fs::path(channel.media.path).filename().string();
  const auto isPlain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  };
  const bool isOnSite = channel.media.path == "/media/a/" + name && std::ranges::all_of(name, isPlain) &&
                        fs::path(name).has_extension() && !name.starts_with('.');
  return isOnSite ? channel.media.path : "";
}

std::string setting(const char* name) {
  return std::string(trim(environmentValue(name)));
}

}  // namespace

class Site::Shared {
 public:
  std::stop_source stop;

  /// Throws again what the download of `path`, or the whole site, failed with a short while ago.
  void recallFailure(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    for (const std::string& key : {path, std::string()}) {
      const auto found = failures_.find(key);
      if (found != failures_.end() && Clock::now() < found->second.until)
        throw InputError(found->second.diagnostics);
    }
  }

  void noteFailure(const std::string& path, const Error& error) {
    const std::scoped_lock lock(mutex_);
    const bool isOfOneFile = error.diagnostics().front().id == "bad-download";
    failures_[isOfOneFile ? path : ""] = {error.diagnostics(), Clock::now() + std::chrono::minutes(10)};
  }

 private:
  using Clock = std::chrono::steady_clock;
  struct Failure {
    Diagnostics diagnostics;
    Clock::time_point until;
  };

  std::mutex mutex_;
  std::map<std::string, Failure> failures_;
};

Site::Site() : Site({}, {}) {
  goOffline();
}

Site::Site(SiteAccess access, fs::path folder)
    : access_(std::move(access)), folder_(std::move(folder)), shared_(std::make_shared<Shared>()) {}

Site Site::forUser() {
  SiteAccess access{.key = setting("SHADERTOY_API_KEY")};
  if (const std::string base = setting("MAINIMAGE_SITE"); !base.empty())
    access.base = base.substr(0, base.find_last_not_of('/') + 1);
  Site site(access, dataFolder());
  if (const std::string offline = setting("MAINIMAGE_OFFLINE"); !offline.empty() && offline != "0")
    site.goOffline();
  return site;
}

Collection Site::open(const std::string& id) const {
  if (!folder_.empty()) {
    try {
      return importSiteJson(readFile(keptShader(id)), {id});
    } catch (const InputError&) {
      // It is not kept, or the copy is damaged.
    }
  }
  return importSiteJson(fetch(id), {id});
}

std::string Site::fetch(const std::string& id) const {
  if (isOffline_) {
    std::error_code ignored;
    if (!folder_.empty() && fs::exists(keptShader(id), ignored)) return readFile(keptShader(id));
    throw InputError("offline",
                     fmt::format("{0} is neither a file nor the id of a shader fetched before, and "
                                 "this run is offline (--offline, MAINIMAGE_OFFLINE or `check`); "
                                 "`mainimage fetch {0}` downloads it",
                                 id));
  }
  std::string json = SiteClient(access_, shared_->stop.get_token()).shader(id);
  // Only a shader that loads may replace the kept one. One that cannot be kept still plays.
  std::ignore = importSiteJson(json, {id}).pick();
  std::ignore = keep(keptShader(id), json);
  return json;
}

void Site::fetchMedia(Shader& shader, const MediaLibrary& library) const {
  if (isOffline_) return;
  std::optional<SiteClient> client;
  const auto download = [&](const std::string& path) {
    shared_->recallFailure(path);
    try {
      if (!client) client.emplace(access_, shared_->stop.get_token());
      return client->media(path);
    } catch (const Error& error) {
      shared_->noteFailure(path, error);
      throw;
    }
  };

  std::set<std::string> told;
  for (const Pass& pass : shader.passes) {
    for (const Channel& channel : pass.channels) {
      const std::string path = downloadPathOf(channel);
      if (path.empty() || library.has(shader, channel)) continue;
      try {
        for (int face = 0; face < fileCountOf(channel.kind); ++face) {
          const fs::path facePath = cubemapFace(path, face);
          std::string bytes = download(facePath.string());
          if (keep(folder_ / "media" / facePath.filename(), bytes)) continue;
          shader.embedded[cubemapFace(channel.media.path, face).string()] =
              std::make_shared<const EmbeddedFile>(std::move(bytes));
        }
      } catch (const Error& error) {
        const Diagnostic& cause = error.diagnostics().front();
        if (!told.insert(cause.id == "bad-download" ? path : cause.id).second) continue;
        shader.notes.push_back({Severity::Warning, cause.id,
                                fmt::format("cannot download {}: {}", describeMedia(path), cause.message),
                                nameOf(pass)});
      }
    }
  }
}

void Site::cancel() const {
  shared_->stop.request_stop();
}

// "XsXGRn" is kept as XsXGRn-101110.json: the digits mark the capitals, for file systems that do not.
fs::path Site::keptShader(const std::string& id) const {
  std::string capitals;
  for (const unsigned char c : id) capitals += std::isupper(c) != 0 ? '1' : '0';
  return folder_ / "shaders" / fs::path(fmt::format("{}-{}.json", id, capitals)).filename();
}

bool Site::keep(const fs::path& file, std::string_view bytes) const {
  if (folder_.empty()) return false;
  try {
    fs::create_directories(file.parent_path());
    writeFile(file, bytes);
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace mainimage
