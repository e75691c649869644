#include "tools/cli/options/source_options.h"

#include <fmt/format.h>

#include "compat/base/text.h"
#include "compat/formats/common/channels.h"
#include "compat/formats/common/uniform_file.h"
#include "compat/formats/formats.h"
#include "compat/formats/shadertoy/shader_id.h"
#include "compat/list_shaders.h"
#include "compat/os/files.h"
#include "compat/os/input_protection.h"
#include "compat/os/paths.h"
#include "player/devices/desktop.h"
#include "tools/cli/options/option_values.h"
#include "tools/cli/terminal/report.h"

namespace mainimage {

void SourceOptions::addTo(CLI::App& command) {
  const char* group = "Source";
  command.add_option("--pick", pick_, "Which shader to take from a source that has several, counted from 1")
      ->type_name("N")
      ->check(numberBetween(1, 1e9))
      ->group(group);
  command.add_option("--dialect", importing_.dialect, "The code's dialect, if detection is wrong")
      ->type_name("")
      ->check(CLI::IsMember(dialectNames()))
      ->group(group);
  command.add_option("--uniforms", uniformFile_, "Values for uniforms, from JSON; per frame if wanted")
      ->type_name("FILE")
      ->group(group);
  command
      .add_option("--media", mediaFolders_,
                  "A folder with Shadertoy's stock textures and music; may be repeated")
      ->type_name("DIR")
      ->check(CLI::ExistingDirectory.description(""))
      ->allow_extra_args(false)
      ->group(group);
  command
      .add_option_function<std::string>(
          "--root", [this](const std::string& folder) { importing_.root = absolutePath(folder); },
          "Let a shader read includes and media anywhere below DIR, and not only in its own folder")
      ->type_name("DIR")
      ->check(CLI::ExistingDirectory.description(""))
      ->group(group);
  command
      .add_flag_callback(
          "--offline", [this] { downloader().goOffline(); }, "Use no network")
      ->group(group);
  for (int i = 0; i < kChannelCount; ++i) {
    command
        .add_option(fmt::format("--channel{}", i), channels_[i],
                    i == 0 ? "Bind iChannel0 to an image, cubemap, volume, audio or video file, to a stock "
                             "texture such as Wood, or to "
                             "keyboard, mic, system or webcam"
                           : fmt::format("Bind iChannel{}, as --channel0 does", i))
        ->type_name("FILE")
        ->each(protectInput)
        ->group(group);
  }
}

void SourceOptions::addWithoutSoundTo(CLI::App& command, const std::string& help) {
  command.add_flag("--without-sound", dropsSound_, help);
}

Collection SourceOptions::open(const std::string& source) const {
  if (source == kClipboardSource) return openPasted(readClipboard());
  const auto openAnew = [&] { return openSource(source, importing_); };
  return withOptionsApplied(cache_ ? cache_->open(source, openAnew) : openAnew());
}

Collection SourceOptions::openPasted(const std::string& text, const std::string& name) const {
  return withOptionsApplied(openText(text, name, importing_));
}

Collection SourceOptions::withOptionsApplied(Collection collection) const {
  collection.onLoad([channels = channels_, uniformFile = uniformFile_, downloader = importing_.downloader,
                     library = media(), dropsSound = dropsSound_](Shader& shader) {
    if (dropsSound)
      std::erase_if(shader.passes, [](const Pass& pass) { return pass.kind == PassKind::Sound; });
    for (int i = 0; i < kChannelCount; ++i) {
      if (!channels[i].empty()) bindChannelOption(shader, i, channels[i]);
    }
    if (!uniformFile.empty()) {
      applyUniformFile(shader, decodeText(readFile(uniformFile)));
      shader.files.push_back(absolutePath(uniformFile));
    }
    downloader.fetchMedia(shader, library);
    library.protectFilesOf(shader);
  });
  return collection;
}

SourceOptions SourceOptions::withCache() const {
  SourceOptions caching = *this;
  caching.cache_ = std::make_shared<CollectionCache>();
  return caching;
}

SourceOptions SourceOptions::forOtherSources() const {
  SourceOptions others;
  others.importing_.downloader = importing_.downloader;
  others.importing_.root = importing_.root;
  others.mediaFolders_ = mediaFolders_;
  return others;
}

SourceOptions SourceOptions::forOriginal() const {
  SourceOptions original = *this;
  original.importing_.dialect.clear();
  original.uniformFile_.clear();
  return original;
}

SourceOptions SourceOptions::forPort() const {
  SourceOptions port = *this;
  port.pick_.reset();
  return port;
}

MediaLibrary SourceOptions::media() const {
  return MediaLibrary::forUser({mediaFolders_.begin(), mediaFolders_.end()});
}

void forEachShader(const std::vector<std::string>& sources, const SourceOptions& options,
                   const std::function<void(const std::string&, const std::function<Shader()>&)>& visit) {
  for (const std::string& source : sources) {
    const std::string name = withoutQuery(source);
    std::vector<std::string> files;
    Collection collection;
    try {
      std::error_code ignored;
      if (std::filesystem::is_directory(source, ignored)) {
        Diagnostics skipped;
        for (const std::filesystem::path& file : listShaderFiles(source, &skipped))
          files.push_back(file.string());
        report(skipped);
      } else {
        collection = options.open(source);
      }
    } catch (const Error&) {
      visit(name, [error = std::current_exception()]() -> Shader { std::rethrow_exception(error); });
      continue;
    }
    if (!files.empty()) {
      forEachShader(files, options, visit);
    } else if (options.pick() || collection.entries.size() == 1) {
      visit(name, [collection, number = options.pick()] { return collection.pick(number); });
    } else {
      for (std::size_t i = 0; i < collection.entries.size(); ++i)
        visit(fmt::format("{}#{}", name, i + 1), collection.entries[i]);
    }
  }
}

std::int64_t protectEveryShader(const std::string& source, const SourceOptions& options) {
  std::int64_t count = 0;
  forEachShader({source}, options, [&](const std::string&, const std::function<Shader()>& load) {
    ++count;
    try {
      load();
    } catch (const Error&) {  // The error is reported later, when the shader is used.
    }
  });
  return count;
}

}  // namespace mainimage
