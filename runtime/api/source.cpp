#include "runtime/api/source.h"

#include "compat/formats/common/channels.h"
#include "compat/open_source.h"
#include "runtime/api/failure.h"

namespace mainimage {
namespace {

Shader picked(const Collection& collection, const LoadOptions& options) {
  return collection.pick(options.pick == 0 ? std::nullopt : std::optional(options.pick));
}

void bindChannel(Shader& shader, int index, const std::string& name) {
  if (name == "host") {
    imagePassOf(shader).channels.at(index) = {};
  } else if (!name.empty()) {
    // The library opens no device, so a microphone hears only what the host hands it.
    bindChannelOption(shader, index, name == "audio" ? "mic" : name);
  }
}

}  // namespace

Source::Contents::Contents(Shader imported, const LoadOptions& options)
    : shader(std::move(imported)), media(MediaLibrary::forUser(options.mediaFolders)) {
  if (options.usesStandIns) media = media.withStandIns();
  for (int i = 0; i < kChannelCount; ++i) bindChannel(shader, i, options.channels[i]);
  // A texture of the host's may lack mipmaps, and would then read as black.
  for (Pass& pass : shader.passes) {
    for (Channel& channel : pass.channels) {
      if (channel.kind == ChannelKind::Unbound) channel.sampler = {Filter::Linear, channel.sampler.wrap};
    }
  }
}

Source Source::fromFile(const std::filesystem::path& path, const LoadOptions& options) try {
  // With a folder in front, a name is never taken for standard input or for a shader's id.
  const Collection collection = openSource(("." / path).string(), {.dialect = options.dialect});
  return Source(std::make_shared<const Contents>(picked(collection, options), options));
} catch (...) {
  rethrowAsFailure();
}

Source Source::fromText(std::string_view bytes, const LoadOptions& options) try {
  const Collection collection = importBytes(bytes, {.name = "text", .dialect = options.dialect});
  return Source(std::make_shared<const Contents>(picked(collection, options), options));
} catch (...) {
  rethrowAsFailure();
}

const std::string& Source::title() const {
  return contents_->shader.info.title;
}

const std::string& Source::author() const {
  return contents_->shader.info.author;
}

const std::vector<std::filesystem::path>& Source::files() const {
  return contents_->shader.files;
}

}  // namespace mainimage
