#include <fmt/format.h>

#include "compat/base/text.h"
#include "compat/formats/shadertoy/downloader.h"
#include "compat/formats/shadertoy/shader_id.h"
#include "compat/formats/shadertoy/shadertoy.h"
#include "compat/os/file_descriptor.h"
#include "compat/os/files.h"
#include "tools/cli/commands.h"

namespace mainimage {
namespace {

struct FetchOptions {
  std::string source;
  std::string output;
  bool wantsBookmarklet = false;
  ShadertoyDownloader downloader = ShadertoyDownloader::forUser();
};

/// Writes to `output`, or else to STEM.EXTENSION or the next free STEM-N.EXTENSION. The default name never
/// overwrites a different file, which may have been edited or belong to an id that differs only in case.
/// Returns the path, for a message.
std::string saveFetched(std::string output, const std::string& stem, const char* extension,
                        const std::string& bytes) {
  if (output == "-") {
    printResult(bytes);
    return "standard output";
  }
  for (int number = 1; output.empty(); ++number) {
    const std::string name = stem + (number == 1 ? "" : fmt::format("-{}", number)) + extension;
    if (!std::filesystem::exists(name) || (std::filesystem::is_regular_file(name) && peekFile(name) == bytes))
      output = name;
  }
  writeFile(output, bytes);
  return printable(output);
}

int saveBookmarklet(const FetchOptions& options) {
  const std::string place = saveFetched(options.output, "bookmarklet", ".html", bookmarkletPage());
  printMessage(
      fmt::format("Saved {}. Open it in your browser, and drag its link to the bookmarks bar.\n", place));
  return kSuccess;
}

int fetchShader(const FetchOptions& options) {
  const std::optional<std::string> id = shaderIdIn(options.source);
  if (!id) {
    throw InputError("no-shader-id",
                     "Give a shader's id, which has six letters and digits, or its URL, such as "
                     "https://www.shadertoy.com/view/XsXXDn.");
  }
  const std::string text = options.downloader.fetch(*id);
  Shader shader = readShadertoyJson(text, {*id}).pick();
  const MediaLibrary library = MediaLibrary::forUser({});
  options.downloader.fetchMedia(shader, library);
  report(shader.notes);

  Json json = parseJson(text);
  if (json["Shader"].is_object()) embedMedia(json["Shader"], shader, library);
  const std::string place = saveFetched(options.output, *id, ".json", toJsonLine(json) + '\n');
  printMessage(
      fmt::format("Saved \"{}\" by {} to {}, from the Shadertoy.com API. The author's licence applies.\n",
                  printable(shader.info.title, 100), printable(shader.info.author, 100), place));
  const Diagnostics missing = library.listMissing(shader);
  if (missing.empty()) return kSuccess;
  report(missing);
  throw InputError("incomplete", fmt::format("The shader in {} lacks the media named above.", place));
}

}  // namespace

Runner defineFetch(CLI::App& command) {
  const auto options = std::make_shared<FetchOptions>();
  auto* source =
      command.add_option("ID|URL", options->source, "A shader's id, or its URL on Shadertoy")->type_name("");
  command
      .add_option("-o,--output", options->output,
                  "The file to write, or - for standard output (default: ID.json)")
      ->type_name("FILE");
  command.add_flag_callback(
      "--offline", [&downloader = options->downloader] { downloader.goOffline(); },
      "Use no network: save what was fetched before");
  command
      .add_flag("--bookmarklet", options->wantsBookmarklet,
                "Write a page with a bookmarklet that saves shaders from your browser, without the API")
      ->excludes(source);
  command.footer(
      "This uses the Shadertoy.com API, with the key in SHADERTOY_API_KEY. Respect each shader's licence.\n\n"
      "Examples:\n"
      "  mainimage fetch XsXXDn\n"
      "  mainimage fetch https://www.shadertoy.com/view/XsXXDn -o a.json\n"
      "  mainimage fetch --bookmarklet");
  return [options] { return options->wantsBookmarklet ? saveBookmarklet(*options) : fetchShader(*options); };
}

}  // namespace mainimage
