#pragma once

#include <functional>
#include <memory>
#include <string>

#include "player/editor/document/document.h"
#include "player/session/selection.h"

namespace mainimage {

/// Makes the document for a shader that the player has loaded, or has failed to load. `shader` may be null
/// for a file. `pasted` is the text that a selection without a file stands for, if that is known. Throws
/// Error.
[[nodiscard]] std::unique_ptr<Document> openDocument(
    const Selection& selection, const std::shared_ptr<const Shader>& shader, const std::string& pasted,
    const std::function<bool(const std::filesystem::path&)>& savesAsCopy);

[[nodiscard]] std::unique_ptr<Document> newDocument(const std::string& code);

/// The result has no file if the selection has none.
[[nodiscard]] DocumentSource sourceOf(const Selection& selection, const Shader* shader);

/// Returns the source of a document that has no file yet. Its folder is empty, so the shader can read
/// nothing.
[[nodiscard]] DocumentSource unsavedSource(const std::filesystem::path& name);

}  // namespace mainimage
