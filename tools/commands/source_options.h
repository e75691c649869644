#pragma once

#include <CLI/CLI.hpp>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "compat/import/collection.h"
#include "compat/media/media_library.h"

namespace mainimage {

/// How a SOURCE becomes a shader: the options that every command shares.
class SourceOptions {
 public:
  void addTo(CLI::App& command);

  /// Every shader of `source`, with the channels that the user has bound.
  [[nodiscard]] Collection open(const std::string& source) const;
  /// The one that --pick chooses.
  [[nodiscard]] Shader load(const std::string& source) const { return open(source).pick(pick_); }

  [[nodiscard]] std::optional<std::size_t> pick() const { return pick_; }
  [[nodiscard]] MediaLibrary media() const;

 private:
  std::optional<std::size_t> pick_;
  std::vector<std::string> mediaFolders_;
  std::array<std::string, kChannelCount> channels_;
};

/// Calls `visit` with the name and the loader of each shader in `sources`, which may be folders and
/// collections. A source that cannot be opened has a loader that throws.
void forEachShader(
    const std::vector<std::string>& sources, const SourceOptions& options,
    const std::function<void(const std::string& name, const std::function<Shader()>& load)>& visit);

}  // namespace mainimage
