// The notes about a whole shader, which stand in the file of its Image pass.
#pragma once

#include <string>
#include <vector>

#include "compat/formats/folder/directives.h"

namespace mainimage::folder {

struct ListedPass {
  Pass pass;  // Only its kind and its letter.
  std::string path;
  Directive note;
};

struct Notes {
  bool hasFormat = false;
  std::vector<ListedPass> passes;
};

/// Fills in what the notes say of `info`, and adds a warning for each that is unknown. Throws InputError.
[[nodiscard]] Notes readNotes(std::vector<Directive> notes, ShaderInfo& info, Diagnostics& warnings);

/// The lines that readNotes takes, for passes in the files that fileNameOf gives.
[[nodiscard]] std::string notesFor(const Shader& shader);

/// "image.glsl", "buffer-a.glsl".
[[nodiscard]] std::string fileNameOf(const Pass& pass);

}  // namespace mainimage::folder
