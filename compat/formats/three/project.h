// Gathers the scripts of a three.js page or module, and what they import, so that they can be run.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "compat/formats/common/format.h"
#include "compat/formats/script/run/script_package.h"

namespace mainimage::three {

struct Project {
  ScriptPackage package;
  int revision = 0;           // Of three.js.
  bool isSnippet = false;     // It makes a material, but has no renderer that draws it.
  bool isPort = false;        // It is a module that `port --to three` wrote.
  ProgramSource pageShaders;  // These are the page's <script> elements that hold GLSL.
  std::vector<std::filesystem::path> files;
};

/// Returns nothing unless `text` is a page or a script with a three.js shader. A script that the index.html
/// beside it loads gives that page's project.
[[nodiscard]] std::optional<Project> projectOf(std::string_view text, const Origin& origin);

/// Returns the folder's index.html, if that is a three.js page.
[[nodiscard]] std::optional<std::filesystem::path> findPageIn(const std::filesystem::path& folder);

/// Reads a shader file that a script loads or imports, with what it includes.
[[nodiscard]] std::optional<Code> readShaderFile(const std::string& url, const Origin& origin,
                                                 std::vector<std::filesystem::path>& files);

/// Returns the path of a file that the page's server would give for the URL.
[[nodiscard]] std::string pathOfUrl(const std::string& url, const Origin& origin);

}  // namespace mainimage::three
