// What a gallery shows and searches, read without drawing anything.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "compat/base/json.h"
#include "compat/model/shader.h"

namespace mainimage {

/// Names a shader in a way that another process can open.
struct ShaderAddress {
  std::string path;        // This is a file, or is empty for pasted text.
  std::string text;        // This is the pasted text.
  std::size_t number = 0;  // This picks one of several shaders, counted from 1. It is 0 for no choice.

  bool operator==(const ShaderAddress&) const = default;
  [[nodiscard]] std::optional<std::size_t> pick() const {
    return number > 0 ? std::optional(number) : std::nullopt;
  }
};

/// It is empty for a shader that cannot be read.
struct ShaderSummary {
  ShaderInfo info;
  std::string licence;  // It is empty if none is stated.
};

/// Describes a file or a pasted text.
struct SourceSummary {
  std::vector<ShaderSummary> shaders;
  std::vector<std::string> files;  // These hold the code and the media.
  std::string stamp;               // This is what stampOfFiles() returned for them.
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShaderAddress, path, text, number)

void to_json(Json& json, const SourceSummary& summary);
void from_json(const Json& json, SourceSummary& summary);

/// Returns the description without the markup that Shadertoy allows in it, such as [url]. For a shader that
/// is not from Shadertoy and has none, the comment at the top of its code takes that place.
[[nodiscard]] std::string descriptionOf(const Shader& shader);

/// Returns text that changes whenever one of the files does.
[[nodiscard]] std::string stampOfFiles(const std::vector<std::string>& files);

/// Reads the sources in a worker process. One that crashes or hangs it counts as a shader that cannot be
/// read. Throws SystemError if no worker can be started.
[[nodiscard]] std::vector<SourceSummary> summarizeSources(const std::vector<ShaderAddress>& sources);

/// This is the worker's side of summarizeSources().
[[nodiscard]] Json summarizeSourcesTask(const Json& sources);

}  // namespace mainimage
