#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compat/formats/folder/channel_directives.h"
#include "compat/formats/folder/directives.h"
#include "compat/formats/folder/folder.h"
#include "compat/formats/folder/folder_files.h"
#include "compat/formats/folder/uniform_directive.h"

namespace mainimage::folder {

constexpr const char* kSkippedInclude = "An inactive include was left out here";

/// The file of one pass, with all that it includes.
struct PassFile {
  Code code;
  /// If the code starts by including common.glsl, its pieces are [commonStart, commonEnd).
  std::size_t commonStart = 0;
  std::size_t commonEnd = 0;

  std::map<int, ChannelRequest> channels;
  std::vector<std::pair<CustomUniform, Directive>> uniforms;
  std::optional<Directive> keyboard;
  std::optional<std::pair<BufferSettings, Directive>> buffer;
  std::vector<Directive> notes;  // The notes that are about the whole shader.
  Diagnostics warnings;
};

/// Throws InputError.
[[nodiscard]] PassFile readPassFile(const std::vector<Part>& parts, FolderFiles& files,
                                    const ForcedIncludes& forced);

/// Whether `text` occurs anywhere in the code.
[[nodiscard]] bool mentions(const Code& code, std::string_view text);

struct ListedPass {
  Pass pass;  // Only `kind` and `buffer` are set.
  std::string path;
  Directive note;
};

struct Notes {
  bool hasFormat = false;
  std::vector<ListedPass> passes;
};

/// Reads the notes about the whole shader into `info`, and warns of unknown ones. Throws InputError.
[[nodiscard]] Notes readNotes(std::vector<Directive> notes, ShaderInfo& info, Diagnostics& warnings);

/// Writes the lines that readNotes() reads, for passes in the files that fileNameOf() gives.
[[nodiscard]] std::string notesFor(const Shader& shader);

/// For example "image.glsl" or "buffer-a.glsl".
[[nodiscard]] std::string fileNameOf(const Pass& pass);

}  // namespace mainimage::folder
