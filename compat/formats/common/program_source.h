#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compat/model/shader.h"

namespace mainimage {

/// One program in any dialect, with whatever came with it.
struct ProgramSource {
  Code fragment;  // For Unity, the whole ShaderLab text.
  Code vertex;
  std::string sketch;                        // The JavaScript of a p5.js sketch that runs it.
  std::string hostNamed;                     // The dialect whose site the surrounding page names, if any.
  std::vector<std::filesystem::path> files;  // Those read besides the source itself.
};

}  // namespace mainimage
