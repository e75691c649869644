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
  std::string name;              // For messages: a file's name, or "stdin".
  std::filesystem::path folder;  // Empty if it came from no file.
  std::string dialect;           // The user's choice; empty to detect it.
};

/// The shaders of one source, of which there is at least one. Each is made only when asked for, so
/// a damaged one does not hide the others.
struct Collection {
  std::vector<std::function<Shader()>> entries;
  std::size_t preferred = 0;

  /// Shader `number`, counted from 1, or the preferred one. Throws InputError.
  [[nodiscard]] Shader pick(std::optional<std::size_t> number = std::nullopt) const;

  /// Applies `change` to every shader, as it is made.
  void onLoad(const std::function<void(Shader&)>& change);
};

[[nodiscard]] Collection collectionOf(Shader shader);

}  // namespace mainimage
