#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compat/model/shader.h"

namespace mainimage {

/// Where a text came from.
struct Origin {
  std::string name;              // The file's name, or "stdin", for messages.
  std::filesystem::path folder;  // It is empty if the text came from no file.
  std::string dialect;           // The user's choice. If it is empty, the dialect is detected.
  std::filesystem::path root;    // The user allows the shader to read below this folder too.
};

/// The one or more shaders of a source. Each is loaded on demand, so a damaged one does not hide the others.
struct Collection {
  std::vector<std::function<Shader()>> entries;
  std::size_t preferred = 0;
  std::vector<std::filesystem::path> files;  // For a folder, this has each entry's main file.

  /// Loads shader `number`, counted from 1, or else the preferred one. Throws InputError.
  [[nodiscard]] Shader pick(std::optional<std::size_t> number = std::nullopt) const;

  /// Applies `change` to each shader when it is loaded.
  void onLoad(const std::function<void(Shader&)>& change);
};

[[nodiscard]] Collection collectionOf(Shader shader);

/// Makes a shader whose only pass is this Shadertoy code.
[[nodiscard]] Shader importSnippet(std::string text, const Origin& origin);

}  // namespace mainimage
