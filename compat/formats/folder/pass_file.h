#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compat/formats/folder/channel_directives.h"
#include "compat/formats/folder/folder_files.h"
#include "compat/formats/folder/uniform_directive.h"

namespace mainimage::folder {

/// The file of one pass, with all that it includes.
struct PassFile {
  Code code;
  /// If the code starts by including common.glsl: the pieces from there are [commonStart, commonEnd).
  std::size_t commonStart = 0;
  std::size_t commonEnd = 0;

  std::map<int, ChannelRequest> channels;
  std::vector<std::pair<CustomUniform, Directive>> uniforms;
  std::optional<Directive> keyboard;
  std::vector<Directive> notes;  // Those that are not about a channel.
  Diagnostics warnings;
};

/// Throws InputError.
[[nodiscard]] PassFile readPassFile(const std::vector<Part>& parts, FolderFiles& files);

/// Whether `text` occurs anywhere in the code.
[[nodiscard]] bool mentions(const Code& code, std::string_view text);

}  // namespace mainimage::folder
