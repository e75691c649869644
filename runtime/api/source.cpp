#include "runtime/api/internal.h"

#include "compat/formats/common/channels.h"
#include "compat/open_source.h"
#include "compat/os/paths.h"

namespace mainimage {
namespace {

Shader picked(const Collection& collection, const LoadOptions& options) {
  return collection.pick(options.pick == 0 ? std::nullopt : std::optional(options.pick));
}

void bindChannel(Shader& shader, int index, const std::string& name) {
  if (name == "host") {
    imagePassOf(shader).channels.at(index) = {};
  } else if (!name.empty()) {
    // The library opens no device, so a microphone channel gets only the audio of a Moment.
    bindChannelOption(shader, index, name == "audio" ? "mic" : name);
  }
}

Message::Level levelOf(Severity severity) {
  if (severity == Severity::Note) return Message::Level::Note;
  return severity == Severity::Warning ? Message::Level::Warning : Message::Level::Error;
}

[[noreturn]] void throwFailure(Failure::Cause cause, const Diagnostics& diagnostics) {
  std::string summary;
  for (const Diagnostic& diagnostic : diagnostics)
    summary += (summary.empty() ? "" : "\n") + describe(diagnostic);
  throw Failure(cause, summary, messagesOf(diagnostics));
}

}  // namespace

Failure::Failure(Cause cause, const std::string& summary, std::vector<Message> messages)
    : std::runtime_error(summary), cause_(cause), messages_(std::move(messages)) {}

std::vector<Message> messagesOf(const Diagnostics& diagnostics) {
  std::vector<Message> messages;
  for (const Diagnostic& each : diagnostics) {
    messages.push_back(
        {levelOf(each.severity), each.id, each.message, each.pass, each.location.file, each.location.line});
  }
  return messages;
}

void rethrowAsFailure() {
  try {
    throw;
  } catch (const ShaderError& error) {
    throwFailure(Failure::Cause::Shader, error.diagnostics());
  } catch (const InputError& error) {
    throwFailure(Failure::Cause::Input, error.diagnostics());
  } catch (const Error& error) {
    throwFailure(Failure::Cause::System, error.diagnostics());
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throwFailure(Failure::Cause::System, {{.id = "unexpected", .message = error.what()}});
  }
}

Source::Contents::Contents(Shader imported, const LoadOptions& options)
    : shader(std::move(imported)), media(MediaLibrary::forUser(options.mediaFolders)) {
  if (options.usesStandIns) media = media.withStandIns();
  for (int i = 0; i < kChannelCount; ++i) bindChannel(shader, i, options.channels[i]);
  // Unbound channels use linear filtering, because a host texture without mipmaps would read as black.
  for (Pass& pass : shader.passes) {
    for (Channel& channel : pass.channels) {
      if (channel.kind == ChannelKind::Unbound) channel.sampler = {Filter::Linear, channel.sampler.wrap};
    }
  }
}

Source Source::fromFile(const std::filesystem::path& path, const LoadOptions& options) try {
  // The "./" prefix keeps a file name from being interpreted as standard input or a Shadertoy id.
  const Collection collection = openSource(pathFrom(".", path).string(), {.dialect = options.dialect});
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
