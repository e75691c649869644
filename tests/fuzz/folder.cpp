// Shaders as files that name each other: directives, includes, manifests, ported pages and the files of a
// sketch.
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "compat/base/pattern.h"
#include "compat/formats/folder/folder.h"
#include "compat/formats/shadertoy/shadertoy.h"
#include "compat/list_shaders.h"
#include "compat/open_source.h"
#include "compat/os/files.h"
#include "tests/fuzz/harness.h"

namespace mainimage::fuzz {
namespace fs = std::filesystem;

void feed(std::string_view input) {
  static const Pattern plainName(R"((\w{1,20}/)?\w[\w.]{0,40}\z)");
  const fs::path folder = fs::temp_directory_path() / fmt::format("mainimage-fuzz-{}", getpid());
  fs::remove_all(folder);
  for (const NamedPart& part : splitIntoParts(input)) {
    const std::string name = plainName.matchAt(part.name) ? part.name : "image.glsl";
    std::error_code ignored;
    fs::create_directories((folder / name).parent_path(), ignored);
    writeFile(folder / name, part.text);
  }
  attempt([&] { (void)listShaderFiles(folder); });
  const Collection collection = openSource(folder / "image.glsl");
  translateAll(collection);
  (void)writeFolder(collection.pick(), {}, {});
  (void)writeShadertoyJson(collection.pick(), {}, {});
}

}  // namespace mainimage::fuzz
