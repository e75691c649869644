#include "runtime/export/job_id.h"

#include <fmt/format.h>
#include <isa-l/crc64.h>

#include <algorithm>
#include <fstream>
#include <ranges>
#include <type_traits>

#include "compat/model/script.h"
#include "runtime/media/live_input.h"
#include "runtime/render/uniform_values.h"

namespace mainimage {
namespace {

class JobHasher {
 public:
  void add(const auto&... values) { (addOne(values), ...); }

  /// Hashes only evenly spaced blocks of a file over 64 MiB, so that a long video does not delay the start.
  void addFile(const std::filesystem::path& path) {
    constexpr std::streamoff kBlockBytes = 256 << 10;
    constexpr std::streamoff kMaxBlocks = 256;
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    const std::streamoff size = file.tellg();
    std::string block(kBlockBytes, '\0');
    for (std::streamoff at = 0; at < size; at += std::max(kBlockBytes, size / kMaxBlocks)) {
      file.seekg(at).read(block.data(), kBlockBytes);
      addBytes(block.data(), file.gcount());
    }
    add(size);
  }

  [[nodiscard]] std::string digest() const { return fmt::format("{:016x}", crc_); }

 private:
  void addBytes(const void* bytes, std::size_t count) {
    crc_ = crc64_ecma_refl(crc_, static_cast<const unsigned char*>(bytes), count);
  }

  template <typename Value>
  void addOne(const Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      addBytes(&value, sizeof value);
    } else if constexpr (std::ranges::range<Value>) {
      for (const auto& element : value) addOne(element);
      addOne(std::size(value));
    } else {
      const auto& [first, second] = value;
      add(first, second);
    }
  }

  std::uint64_t crc_ = 0;
};

void hashChannel(JobHasher& hash, const CompiledShader& compiled, const Channel& channel) {
  const Sampler& sampler = channel.sampler;
  const MixedFilter mixed = sampler.mixed.value_or(MixedFilter());
  hash.add(channel.kind, channel.buffer, channel.redOnly, sampler.filter, sampler.wrap, sampler.flip,
           mixed.isMagNearest, mixed.isMinNearest, mixed.isMipNearest);
  std::vector<std::filesystem::path> files;
  if (!isLive(channel.kind)) {
    files = compiled.media.find(compiled.shader, channel);
  } else if (const auto file = findLiveFile(compiled.media, compiled.shader, sourceOf(channel))) {
    files = {file->path};
  }
  for (const std::filesystem::path& file : files) hash.addFile(file);
  if (files.empty()) hash.add(channel.media.path);  // A missing file's name selects its stand-in.
}

void hashShader(JobHasher& hash, const CompiledShader& compiled, Size size) {
  const Shader& shader = compiled.shader;
  hash.add(shader.dialect, textOf(shader.common));
  if (shader.script) hash.add(shader.script->identity);
  for (const Pass& pass : shader.passes) {
    hash.add(pass.kind, pass.buffer, textOf(pass.code));
    if (pass.host) hash.add(pass.host->prelude, textOf(pass.host->vertex), pass.host->output);
    for (int i = 0; i < channelCountOf(pass); ++i) hashChannel(hash, compiled, pass.channels[i]);
    if (const BufferSettings& target = pass.target; target != BufferSettings())
      hash.add(target.width, target.height, target.format, target.isPersistent);
  }
  // A uniform's formula is identified by its values at a few arbitrary inputs.
  const ScriptedInput samples = {.startSeconds = 0.37, .mouse = {{3, 5, 7, 11}, {13, 17}, true}};
  for (const auto& [name, binding] : shader.uniforms) {
    hash.add(name, binding.semantic, binding.channel);
    for (const std::int64_t frame : {0, 997, 99'991}) hash.add(valueOf(binding, samples.at(frame), {size}));
    if (binding.track) hash.add(binding.track->changes, binding.track->period);
  }
}

void hashFrame(JobHasher& hash, const RecordedFrame& frame, bool withDate) {
  const auto& [number, seconds, delta, rate, date, mouse, keys, uniforms, live] = frame.input;
  hash.add(frame.size, frame.rewinds, number, seconds, delta, rate,
           withDate ? date.time_since_epoch().count() : 0, mouse.iMouse, mouse.hover, mouse.hasHovered,
           uniforms);
  for (const auto& row : {keys.held, keys.pressed, keys.toggled}) hash.add(row.any() ? row.to_string() : "");
}

}  // namespace

std::string jobIdOf(const CompiledShader& compiled, const Job& job, const std::string& otherSettings) {
  JobHasher hash;
  hashShader(hash, compiled, job.size);
  hash.add(otherSettings, compiled.device.glsl.api, job.size, job.supersampling, job.blurSamples, job.shutter,
           job.keepsAlpha, job.depth.value_or(0), job.replayTimeline.empty() ? 0 : job.frameRate(),
           job.crossFade.frames, job.crossFade.frames > 0 ? job.frameCount : 0,
           job.input.secondsAt(-job.input.prerollFrames()));
  // Unless it is a replay, the first frame determines the others.
  const std::int64_t frames = job.input.replay ? std::ssize(job.input.replay->frames) : 1;
  const bool readsDate = compiled.uses(UniformSemantic::Date);
  for (std::int64_t frame = 0; frame < frames; ++frame) hashFrame(hash, job.drawnFrame({frame}), readsDate);
  return hash.digest();
}

}  // namespace mainimage
