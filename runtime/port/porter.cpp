#include "runtime/port/porter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <list>

#include "compat/base/text.h"
#include "compat/formats/formats.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/model/script.h"
#include "compat/open_source.h"
#include "compat/os/files.h"
#include "compat/os/input_protection.h"
#include "runtime/compare/compare.h"
#include "runtime/port/port_media.h"

namespace mainimage {
namespace fs = std::filesystem;

Porter::Porter(PortJob job, MediaLibrary media, std::function<const gl::Device&()> device)
    : job_(std::move(job)),
      writer_(findFormat(job_.target)->writer),
      media_(std::move(media)),
      device_(std::move(device)) {
  if (job_.folder.empty()) throw InputError("usage", "-o needs the name of a folder.");
  if (job_.settings.glslVersion && !writer_.takesGlslVersion)
    throw InputError("usage", fmt::format("--glsl-version does not apply to --to {}.", job_.target));
}

void Porter::port(Shader shader, PortResult& result) {
  result.diagnostics = shader.notes;
  if (job_.usesStandIns) shader = withStandInFiles(std::move(shader));
  const Shader ported = shader.script ? shader.script->withoutScript(shader) : shader;
  result.diagnostics = ported.notes;
  const Port port = writer_.write(withImagesAs(writer_.imageEncoding, ported, media_), media_, job_.settings);
  const fs::path folder = folderFor(shader);
  savePort(port.files, folder, job_.mayReplace);
  result.entry = (folder / port.entry).string();
  append(result.diagnostics, port.notes);
  append(result.diagnostics, listContents(shader, media_, writer_.copiesStockMedia));
  if (writer_.copiesStockMedia) append(result.diagnostics, warnOfStockMedia(shader, media_));
  if (!job_.skipsCheck) check(shader, result);
}

fs::path Porter::folderFor(const Shader& shader) {
  if (!job_.usesSubfolders) return job_.folder;
  std::string stem = fileStemOf(shader);
  for (int number = 2; !usedNames_.insert(lowercase(stem)).second; ++number)
    stem = fmt::format("{}-{}", fileStemOf(shader), number);
  return fs::path(job_.folder) / stem;
}

// The port is loaded back from its files, so that what is compared is what was written.
void Porter::check(const Shader& original, PortResult& result) const try {
  compare::Options options = {.media = media_.withStandIns(), .cache = DiskCache::forUser(), .effort = 0};
  Shader port = openSource(result.entry).pick();
  // A script's canvas follows the image's resolution, but the buffer that stands for it in a port does not.
  if (original.fixedSize &&
      std::ranges::any_of(port.passes, [](const Pass& pass) { return pass.target.isSized(); }))
    options.job.size = {(*original.fixedSize)[0], (*original.fixedSize)[1]};
  result.comparison = compare::compareShaders(device_(), original, std::move(port), std::move(options));
  append(result.diagnostics, result.comparison->notes);
} catch (const ShaderError&) {
  throw;
} catch (const Error& error) {  // A missing driver or camera does not mean that the port is wrong.
  result.diagnostics.push_back(
      {Severity::Warning, "not-checked", fmt::format("The port was not checked. {}", error.what())});
}

void savePort(const PortFiles& files, const fs::path& folder, bool mayReplace) {
  std::vector<fs::path> changed;
  std::vector<std::string> existing;
  std::error_code error;
  for (const auto& [name, bytes] : files) {
    const fs::path path = folder / name;
    if (fs::is_regular_file(path, error) && fs::file_size(path, error) == bytes.size() &&
        peekFile(path) == bytes)
      continue;
    checkNotAnInput(path);
    changed.push_back(name);
    if (fs::exists(fs::symlink_status(path, error))) existing.push_back(name.string());
  }
  if (!existing.empty() && !mayReplace) {
    throw InputError(
        "would-replace",
        fmt::format("Nothing was written, because {} already has {}. Choose another folder, or add --force.",
                    folder.string(), fmt::join(existing, ", ")));
  }
  std::list<PendingFile> pending;
  for (const fs::path& name : changed) {
    const fs::path parent = (folder / name).parent_path();
    fs::create_directories(parent, error);
    if (error)
      throw SystemError("unwritable",
                        fmt::format("Cannot create the folder {}: {}.", parent.string(), error.message()));
    pending.emplace_back(folder / name).write(files.at(name));
  }
  for (PendingFile& file : pending) file.commit();
}

}  // namespace mainimage
