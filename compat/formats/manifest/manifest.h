// A fragment shader for each pass, and a JSON file that connects them. See docs/reference/manifest.md.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "compat/base/json.h"
#include "compat/formats/common/collection.h"

namespace mainimage::manifest {

constexpr const char* kFileName = "manifest.json";
constexpr const char* kFormat = "mainimage-passes";
constexpr int kVersion = 1;

/// Returns the "type" of a pass in the manifest.
[[nodiscard]] std::string_view wordFor(PassKind kind);

/// Returns the text of a file that a manifest names. Throws InputError.
using CodeReader = std::function<std::string(const std::string& name, bool isSketch)>;

/// Throws InputError, which names the faulty key.
[[nodiscard]] Shader read(std::string_view json, const Origin& origin, const CodeReader& readCode);

/// Returns the folder's manifest, if it has one.
[[nodiscard]] std::optional<std::filesystem::path> findIn(const std::filesystem::path& folder);

/// Returns the manifest beside `file`, if the file is its Image pass or belongs to its sketch.
[[nodiscard]] std::optional<std::filesystem::path> findOwnerOf(const std::filesystem::path& file);

}  // namespace mainimage::manifest
