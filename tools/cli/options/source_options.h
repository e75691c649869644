#pragma once

#include <CLI/CLI.hpp>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compat/collection_cache.h"
#include "compat/media/media_library.h"
#include "compat/open_source.h"
#include "compat/shader_summary.h"

namespace mainimage {

/// The help text of a SOURCE argument.
constexpr const char* kSourceForms =
    "A file, a folder, a shader's id or URL, clipboard:, or - for standard input";

/// The options that say how a SOURCE is loaded, which all commands share.
class SourceOptions {
 public:
  void addTo(CLI::App& command);
  /// Adds --without-sound, which drops the Sound pass of every shader.
  void addWithoutSoundTo(CLI::App& command, const std::string& help);

  /// Opens every shader of `source`, with the channels that the user has bound.
  [[nodiscard]] Collection open(const std::string& source) const;
  /// Works like open() for pasted text, which is never interpreted as a path.
  [[nodiscard]] Collection openPasted(const std::string& text, const std::string& name = "clipboard") const;
  [[nodiscard]] Collection openAddress(const ShaderAddress& address) const {
    return address.path.empty() ? openPasted(address.text) : open(address.path);
  }
  /// Loads the shader that --pick chooses.
  [[nodiscard]] Shader load(const std::string& source) const { return open(source).pick(pick_); }

  [[nodiscard]] std::optional<std::size_t> pick() const { return pick_; }
  [[nodiscard]] MediaLibrary media() const;

  [[nodiscard]] ShadertoyDownloader& downloader() { return importing_.downloader; }

  /// Returns a copy that keeps large collections open, for those who open a file once for each shader.
  [[nodiscard]] SourceOptions withCache() const;

  /// Returns a copy without the options that concern one SOURCE, for shaders that are pasted or dropped
  /// later.
  [[nodiscard]] SourceOptions forOtherSources() const;

  /// In a comparison, --pick applies to the original, and --dialect and --uniforms to the port.
  [[nodiscard]] SourceOptions forOriginal() const;
  [[nodiscard]] SourceOptions forPort() const;

 private:
  [[nodiscard]] Collection withOptionsApplied(Collection collection) const;

  ImportOptions importing_{ShadertoyDownloader::forUser()};
  std::optional<std::size_t> pick_;
  std::string uniformFile_;
  std::vector<std::string> mediaFolders_;
  std::array<std::string, kChannelCount> channels_;
  bool dropsSound_ = false;
  std::shared_ptr<CollectionCache> cache_;
};

/// Calls `visit` with the name and the loader of each shader in `sources`, which may be folders and
/// collections. A source that cannot be opened has a loader that throws.
void forEachShader(
    const std::vector<std::string>& sources, const SourceOptions& options,
    const std::function<void(const std::string& name, const std::function<Shader()>& load)>& visit);

/// Loads every shader in `source`, which marks its files as inputs. Otherwise the output for one shader could
/// overwrite the files of a later one. Returns the number of shaders, including those that fail to load.
std::int64_t protectEveryShader(const std::string& source, const SourceOptions& options);

}  // namespace mainimage
