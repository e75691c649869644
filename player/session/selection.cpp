#include "player/session/selection.h"

#include <algorithm>
#include <tuple>

#include "compat/formats/common/channels.h"
#include "compat/os/paths.h"
#include "compat/os/temporary_file.h"
#include "runtime/media/audio/analyser.h"
#include "runtime/render/renderer.h"

namespace mainimage {
namespace {

constexpr Size kWarmUpSize = {3, 3};

Shader importSelection(Selection& chosen) {
  if (chosen.edits) return chosen.edits->import(chosen.openFile);
  if (!chosen.collection) chosen.collection = std::make_shared<const Collection>(chosen.open());
  chosen.number = chosen.number.value_or(chosen.collection->preferred + 1);
  return chosen.collection->pick(chosen.number);
}

std::vector<std::filesystem::path> filesOf(const Shader& shader, const MediaLibrary& library) {
  std::vector<std::filesystem::path> files = shader.files;
  for (const Pass& pass : shader.passes) {
    for (const Channel& channel : pass.channels) {
      if (!needsFile(channel.kind)) continue;
      const std::vector<std::filesystem::path> found = library.find(shader, channel);
      files.insert(files.end(), found.begin(), found.end());
      if (!found.empty()) continue;
      // The missing file is watched too, because the user may be about to put it there.
      const std::filesystem::path name = channel.media.path;
      if (auto place = confinedPath(shader.folder, name.is_relative() ? name : name.filename(), shader.root))
        files.push_back(*place);
    }
  }
  // Embedded media is a new temporary file at each load, which would look like an edit.
  std::erase_if(files, isTemporaryPath);
  return files;
}

/// Many drivers defer the slow part of compiling until a program's first draw. llvmpipe compiles a separate
/// variant for power-of-two textures, so the warm-up avoids such a size, as most windows do.
void warmUp(const std::shared_ptr<const CompiledShader>& shader) {
  Renderer renderer(shader, kWarmUpSize);
  const FrameInput input = warmUpInputOf(*shader);
  // Cube A keeps its full size, so only a corner is drawn.
  for (const Step& step : shader->plan.steps) renderer.drawPass(step, input, kWarmUpSize);
  glFinish();
}

}  // namespace

std::string nameOfTarget(int target) {
  const PassKind kind = target == kImageTarget  ? PassKind::Image
                        : target == kCubeTarget ? PassKind::Cubemap
                                                : PassKind::Buffer;
  return nameOf(Pass{kind, target});
}

void bindDropped(Shader& shader, const std::map<ChannelSlot, std::string>& dropped) {
  for (const auto& [slot, file] : dropped) {
    if (slot.target == kImageTarget || imagePassOf(shader).host) {
      bindChannelOption(shader, slot.channel, file);
      continue;
    }
    for (Pass& pass : shader.passes) {
      if (targetOf(pass) == slot.target) pass.channels.at(slot.channel) = channelFromOption(file);
    }
  }
}

ShaderAddress addressOf(const Selection& selection) {
  const std::size_t number = selection.count() > 1 ? selection.number.value_or(0) : 0;
  if (selection.path.empty()) return {.text = selection.pasted, .number = number};
  const bool isInFolder = number > 0 && number <= selection.collection->files.size();
  const std::filesystem::path& file = isInFolder ? selection.collection->files[number - 1] : selection.path;
  return {.path = normalPath(absolutePath(file)).string(), .number = isInFolder ? 0 : number};
}

std::string nameOfChannel(const Channel& channel) {
  switch (channel.kind) {
    case ChannelKind::Unbound: return "no input";
    case ChannelKind::Buffer:
    case ChannelKind::CubeBuffer: return nameOfTarget(*targetOf(channel));
    case ChannelKind::Keyboard: return "keyboard";
    case ChannelKind::Microphone: return "microphone";
    case ChannelKind::Webcam: return "webcam";
    default: break;
  }
  const StockAsset* stock = findStockByPath(channel.media.path);
  return stock != nullptr ? std::string(stock->name)
                          : std::filesystem::path(channel.media.path).filename().string();
}

ChannelSlot slotForDrop(const CompiledShader& shader, const std::map<ChannelSlot, std::string>& dropped) {
  enum Priority { Missing, HasFile, AlreadyDropped };
  std::vector<std::tuple<Priority, bool, ChannelSlot>> candidates;
  for (const Step& step : shader.plan.steps) {
    const CompiledPass& pass = shader.passes[step.pass];
    for (int i = 0; i < pass.channelCount; ++i) {
      const Channel& channel = shader.shader.passes[step.pass].channels[i];
      const bool isBufferOrKeyboard = targetOf(channel) || channel.kind == ChannelKind::Keyboard;
      if (!pass.use.sampledChannels[i] || isBufferOrKeyboard ||
          samplerTypeOf(channel.kind) != SamplerType::Flat)
        continue;
      const ChannelSlot slot{step.target, i};
      const bool isMissing =
          channel.kind == ChannelKind::Unbound || (channel.kind == ChannelKind::Texture && !pass.files[i]);
      candidates.emplace_back(dropped.contains(slot) ? AlreadyDropped
                              : isMissing            ? Missing
                                                     : HasFile,
                              step.target != kImageTarget, slot);
    }
  }
  if (!candidates.empty()) return std::get<ChannelSlot>(std::ranges::min(candidates));
  throw InputError("no-channel",
                   "This shader reads no channel that a file could feed. To replace another kind of input, "
                   "choose its channel in the inspector and drop the file again.");
}

FrameInput warmUpInputOf(const CompiledShader& shader) {
  FrameInput input{.seconds = 1};
  for (const LiveSource& source : shader.liveSources()) {
    Image black{.size = kWarmUpSize};
    black.texels.resize(kWarmUpSize.area() * 4);
    input.live[source] = {isAudio(source.kind) ? Analyser().texture() : std::make_shared<const Image>(black)};
  }
  return input;
}

LoadResult loadSelection(Selection selection, const gl::Device& device, const CompileOptions& options,
                         const LiveOverrides& live) {
  LoadResult load{.selection = std::move(selection), .readAt = std::filesystem::file_time_type::clock::now()};
  Selection& chosen = load.selection;
  try {
    Shader shader = importSelection(chosen);
    live.applyTo(shader);
    bindDropped(shader, chosen.dropped);
    load.files = filesOf(shader, options.media);
    load.imported = std::make_shared<const Shader>(shader);
    if (chosen.onImported) chosen.onImported(load.files);
    const auto compiled = compileShader(device, std::move(shader), options);
    warmUp(compiled);
    load.shader = compiled;
  } catch (const std::exception&) {
    load.failure = std::current_exception();
  }
  return load;
}

Diagnostics diagnosticsOf(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    return error.diagnostics();
  } catch (const std::exception& error) {
    return {{.id = "unexpected", .message = std::string("Unexpected error: ") + error.what()}};
  }
}

}  // namespace mainimage
