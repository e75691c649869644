#pragma once

#include <string>
#include <vector>

#include "compat/os/files.h"
#include "compat/os/temporary_file.h"

namespace mainimage {

/// A GIF is smallest with one palette, which is known only after the last frame. Until then the frames wait
/// in a temporary file.
struct PendingGif {
  ScratchFile frames;
  ScratchFile palette;
};

/// Copies the GIF that `ffmpeg` prints into `file`, and adds a comment, which ffmpeg cannot. Throws
/// SystemError.
void writeGif(const std::vector<std::string>& ffmpeg, const std::string& comment, const PendingFile& file);

}  // namespace mainimage
