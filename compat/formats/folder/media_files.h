#pragma once

#include <string>

#include "compat/formats/folder/folder_files.h"

namespace mainimage::folder {

/// Whether a channel's source is a URL other than a file's.
[[nodiscard]] bool isUrl(const std::string& source);

/// `pattern` with its "{}" replaced, if it has one.
[[nodiscard]] std::string faceFile(std::string pattern, std::string_view face);

/// Turns the source that `cause` gave a channel into a name that MediaLibrary finds. The faces of a
/// cubemap with "{}" in its name go into Shader::embedded. Throws InputError.
void findMedia(Channel& channel, const Directive& cause, FolderFiles& files, Shader& shader);

}  // namespace mainimage::folder
