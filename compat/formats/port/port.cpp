#include "compat/formats/port/port.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <list>

#include "compat/formats/folder/write_folder.h"
#include "compat/formats/glsl/write_glsl.h"
#include "compat/formats/p5/write_p5.h"
#include "compat/formats/shadertoy/write_json.h"
#include "compat/formats/unity/write_unity.h"
#include "compat/formats/web/write_web.h"
#include "compat/os/files.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

constexpr auto kPortTargets = std::to_array<PortTarget>({
    {"glsl", "a plain fragment shader for each pass, with a manifest of the wiring", writeGlsl,
     ImageEncoding::Common},
    {"webgl", "one self-contained HTML page", writeWebPage, ImageEncoding::Common},
    {"p5", "a p5.js sketch", writeP5, ImageEncoding::Common},
    {"unity", "an unlit ShaderLab file, for a shader of one pass", writeUnity, ImageEncoding::Baked},
    {"folder", "a file for each pass, as VS Code's Shader Toy extension reads them", writeFolder},
    {"shadertoy", "one JSON, as the site exports it", writeShadertoyJson},
});

bool holdsAlready(const fs::path& path, const std::string& bytes) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && fs::file_size(path, ignored) == bytes.size() &&
         readFile(path) == bytes;
}

void makeFolder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw SystemError("unwritable",
                      fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
}

}  // namespace

std::span<const PortTarget> portTargets() {
  return kPortTargets;
}

void savePort(const PortFiles& files, const fs::path& folder, bool mayReplace) {
  std::vector<fs::path> changed;
  std::vector<std::string> inTheWay;
  for (const auto& [name, bytes] : files) {
    if (holdsAlready(folder / name, bytes)) continue;
    changed.push_back(name);
    std::error_code ignored;
    if (fs::exists(fs::symlink_status(folder / name, ignored))) inTheWay.push_back(name.string());
  }
  if (!inTheWay.empty() && !mayReplace) {
    throw InputError(
        "would-replace",
        fmt::format("nothing was written: choose another folder, or add --force to replace what {} "
                    "has in {}",
                    folder.string(), fmt::join(inTheWay, ", ")));
  }
  std::list<PendingFile> pending;
  for (const fs::path& name : changed) {
    makeFolder((folder / name).parent_path());
    pending.emplace_back(folder / name).write(files.at(name));
  }
  for (PendingFile& file : pending) file.commit();
}

}  // namespace mainimage
