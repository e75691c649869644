// These helpers are shared by the ports that run in a browser.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "compat/formats/manifest/write_manifest.h"

namespace mainimage {

/// Throws Error for a missing file, and for an input that a web page cannot access.
[[nodiscard]] porting::ManifestPort makeBrowserPort(const Shader& shader, const MediaLibrary& media);

/// Returns the formulas for the widths and heights of buffers.
[[nodiscard]] std::set<std::string> sizeFormulasOf(const porting::ManifestPort& ported);

/// Returns the JavaScript that runs a manifest's passes, up to the class PassRunner. See passes.js.
[[nodiscard]] std::string passRunnerScript(const porting::ManifestPort& ported);

[[nodiscard]] std::string escapedForHtml(std::string_view text);

/// Whether the text is a page that `port --to webgl` wrote.
[[nodiscard]] bool isPortedPage(std::string_view text);

}  // namespace mainimage
