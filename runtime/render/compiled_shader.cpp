#include "runtime/render/compiled_shader.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <map>

#include "compat/formats/common/uniform_file.h"
#include "compat/glsl/rewrite/names.h"
#include "compat/model/script.h"
#include "runtime/media/file_texture.h"
#include "runtime/render/all_errors.h"
#include "runtime/render/backend_choice.h"
#include "runtime/render/buffer_sizes.h"

namespace mainimage {
namespace {

constexpr Size kCubeFaceSize = {1024, 1024};
constexpr Size kTypicalWindow = {640, 360};

void chooseTargets(CompiledShader& compiled) {
  const TargetSet mipmapped = targetsReadWith(compiled.shader, Filter::Mipmap);
  const TargetSet unfilterable =
      compiled.device.filtersFloat32 ? TargetSet() : targetsReadWith(compiled.shader, Filter::Linear);
  for (int buffer = 0; buffer < kMaxBuffers; ++buffer)
    compiled.targets[buffer] = {.format = PixelFormat::Rgba32F, .hasMipmaps = mipmapped[buffer]};
  for (const Pass& pass : compiled.shader.passes) {
    if (pass.kind == PassKind::Buffer) compiled.targets[pass.buffer].format = pass.target.format;
  }
  bool losesPrecision = false;
  for (int buffer = 0; buffer < kMaxBuffers; ++buffer) {
    PixelFormat& format = compiled.targets[buffer].format;
    if (!unfilterable[buffer] || format != PixelFormat::Rgba32F) continue;
    format = PixelFormat::Rgba16F;
    losesPrecision = true;
  }
  compiled.targets[kCubeTarget] = {kCubeFaceSize, PixelFormat::Rgba16F, SamplerType::Cube, 1,
                                   mipmapped[kCubeTarget]};
  if (losesPrecision) {
    compiled.warnings.push_back(
        {Severity::Warning, "half-float-buffers",
         "This driver cannot filter 32-bit floats, so buffers that are read with a linear or mipmap filter "
         "hold 16-bit floats. The image may differ from Shadertoy's."});
  }
}

gl::FullscreenProgram startProgram(const CompiledShader& compiled, const Pass& pass,
                                   const TranslatedPass& translated, const CompileOptions& options,
                                   Stage wanted) {
  // The Sound pass draws any number of rows, which only a fragment shader can do.
  const bool isCompute = wanted == Stage::Compute && pass.kind != PassKind::Sound &&
                         canRunAsCompute(translated.needs, readsMipmaps(pass), compiled.device.glsl);
  const std::optional<int> target = targetOf(pass);
  return {compiled.device,
          options.cache,
          translated,
          {.stage = isCompute ? Stage::Compute : Stage::Fragment,
           .format = target ? compiled.targets[*target].format : PixelFormat::Rgba32F,
           .isOpaque = pass.kind == PassKind::Image && !options.keepAlpha && !compiled.shader.script,
           .isTiled = pass.kind == PassKind::Image && options.allowsTiles}};
}

void buildPrograms(CompiledShader& compiled, const CompileOptions& options) {
  const Shader& shader = compiled.shader;
  const bool mayCompute =
      options.stage == Stage::Compute && !shader.script &&
      (!options.probesCompute || computeMatchesFragment(compiled.device, shader, options));
  const Stage stage = mayCompute ? Stage::Compute : Stage::Fragment;
  const LoopCheck loopCheck = compiled.device.isSoftware || options.loopCheck == LoopCheck::Guard
                                  ? options.loopCheck
                                  : LoopCheck::None;
  const Optimizations optimizations = {compiled.device.isSoftware, options.movesTables, options.optimizes};
  Diagnostics errors;
  std::vector<const Pass*> started;
  for (const Pass& pass : shader.passes) {
    try {
      TranslatedPass translated = options.translator
                                      ? options.translator(shader, pass)
                                      : translate(shader, pass, options.cache, loopCheck, optimizations);
      if (translated.needs.storageImages && !compiled.device.glsl.hasStorageBuffers) {
        throw ShaderError("needs-storage-buffers",
                          "This shader uses compute images (computeTex). They need OpenGL 4.3, or OpenGL ES "
                          "3.1 with storage buffers in fragment shaders, and this driver has neither.");
      }
      gl::FullscreenProgram program = startProgram(compiled, pass, translated, options, stage);
      compiled.passes.push_back({std::move(translated), std::move(program)});
      compiled.passes.back().channelCount = channelCountOf(pass);
      started.push_back(&pass);
    } catch (const ShaderError& error) {
      appendUnreported(errors, findAllErrors(compiled.device, shader, pass, error));
    }
  }
  for (std::size_t i = 0; i < started.size(); ++i) {
    CompiledPass& pass = compiled.passes[i];
    std::vector<CompilerMessage> messages = pass.program.finish();
    if (!messages.empty() && pass.program.stage() == Stage::Compute) {
      pass.program = startProgram(compiled, *started[i], pass.translated, options, Stage::Fragment);
      messages = pass.program.finish();
    }
    appendUnreported(errors, toSourceErrors(messages, shader, *started[i], pass.translated));
  }
  if (!errors.empty()) throw ShaderError(errors);
  for (CompiledPass& pass : compiled.passes) {
    if (!PrecomputePass::outputsFor(pass.program).empty())
      pass.precomputePass.emplace(compiled.device, options.cache, pass.translated, pass.program);
  }
}

/// Errors are reported for the code as it was written, and an optimisation never makes a shader fail.
void buildProgramsWithFallback(CompiledShader& compiled, CompileOptions options) {
  try {
    buildPrograms(compiled, options);
  } catch (const ShaderError&) {
    const auto hasTables = [](const CompiledPass& pass) { return !pass.translated.tables.empty(); };
    if (!options.optimizes && std::ranges::none_of(compiled.passes, hasTables)) throw;
    options.optimizes = options.movesTables = false;
    compiled.passes.clear();
    buildPrograms(compiled, options);
  }
}

/// Lists the uniforms that either program of the pass reads, without names and bindings.
std::vector<BoundUniform> listActiveUniforms(const CompiledPass& pass) {
  std::vector<BoundUniform> uniforms;
  for (const gl::ActiveUniform& active : pass.program.uniforms()) uniforms.push_back({active});
  if (!pass.precomputePass) return uniforms;
  for (const gl::ActiveUniform& active : pass.precomputePass->program().uniforms()) {
    auto same = std::ranges::find_if(
        uniforms, [&](const BoundUniform& each) { return each.active.name == active.name; });
    if (same == uniforms.end())
      same = uniforms.insert(same, BoundUniform{.active = {active.name, -1, active.type, active.count}});
    same->inPrecomputePass = active;
  }
  return uniforms;
}

void bindUniforms(CompiledPass& pass, const UniformTable& table) {
  pass.use.discards = pass.translated.needs.discards;
  pass.use.hasStorageImages = pass.translated.needs.storageImages;
  for (const BoundUniform& uniform : listActiveUniforms(pass)) {
    const gl::ActiveUniform& active = uniform.active;
    const std::string name = glsl::withSourceNames(active.name);
    if (name == active.name) continue;  // The author did not declare this one.
    const auto found = table.find(name);
    // As in WebGL, a sampler that nobody sets reads channel 0.
    const UniformBinding unset = {isSamplerType(active.type) ? UniformSemantic::ChannelSampler
                                                             : UniformSemantic::Constant};
    const UniformBinding& binding = found == table.end() ? unset : found->second;
    if (binding.semantic == UniformSemantic::ChannelSampler) pass.use.sampledChannels.set(binding.channel);
    pass.channelCount = std::max(pass.channelCount, binding.channel + 1);
    pass.uniforms.push_back({active, name, binding, uniform.inPrecomputePass});
  }
}

void uploadTables(CompiledPass& pass) {
  if (pass.translated.tables.empty()) return;
  ConstantTables& tables = pass.tables.emplace(pass.channelCount);
  tables.upload(pass.translated.tables, pass.program);
  if (pass.precomputePass) tables.upload(pass.translated.tables, pass.precomputePass->program());
}

void warnOfBlankReads(CompiledShader& compiled) {
  for (const Step& step : compiled.plan.steps) {
    const CompiledPass& pass = compiled.passes[step.pass];
    for (const BoundUniform& uniform : pass.uniforms) {
      if (uniform.binding.semantic != UniformSemantic::ChannelSampler ||
          !step.blankChannels[uniform.binding.channel])
        continue;
      compiled.warnings.push_back({Severity::Warning, "blank-buffer",
                                   fmt::format("{} is used before it is drawn, when it is blank. To read its "
                                               "previous frame, make it persistent.",
                                               uniform.name),
                                   nameOf(compiled.shader.passes[step.pass])});
    }
  }
}

bool usesChannel(const CompiledPass& pass, int channel) {
  constexpr std::array kChannelInfo = {UniformSemantic::ChannelSize, UniformSemantic::AllChannelSizes,
                                       UniformSemantic::ChannelLoaded, UniformSemantic::ChannelSeconds,
                                       UniformSemantic::AllChannelSeconds};
  return pass.use.sampledChannels[channel] ||
         std::ranges::any_of(kChannelInfo, [&](UniformSemantic semantic) { return pass.uses(semantic); });
}

std::shared_ptr<const gl::Texture> findLoadedFile(const CompiledShader* earlier, const Channel& channel) {
  for (std::size_t index = 0; earlier != nullptr && index < earlier->passes.size(); ++index) {
    for (int i = 0; i < earlier->passes[index].channelCount; ++i) {
      const auto& texture = earlier->passes[index].files[i];
      if (texture && earlier->shader.passes[index].channels[i] == channel) return texture;
    }
  }
  return nullptr;
}

void loadFiles(CompiledShader& compiled, const CompileOptions& options) {
  struct File {
    std::future<std::vector<Image>> faces;
    std::vector<std::shared_ptr<const gl::Texture>*> users;
  };
  PixelBudget budget;
  std::map<Channel, File> files;
  for (std::size_t index = 0; index < compiled.passes.size(); ++index) {
    for (int i = 0; i < compiled.passes[index].channelCount; ++i) {
      const Channel& channel = compiled.shader.passes[index].channels[i];
      if (!isStaticMedia(channel.kind) || !usesChannel(compiled.passes[index], i)) continue;
      compiled.passes[index].files[i] = findLoadedFile(options.earlierBuild.get(), channel);
      if (compiled.passes[index].files[i]) continue;
      File& file = files[channel];
      if (file.users.empty()) {
        file.faces = std::async(std::launch::async, decodeChannel, std::cref(options.media),
                                std::cref(compiled.shader), channel, &budget);
      }
      file.users.push_back(&compiled.passes[index].files[i]);
    }
  }
  for (auto& [channel, file] : files) {
    const std::vector<Image> faces = file.faces.get();
    if (faces.empty()) continue;
    const auto texture =
        std::make_shared<const gl::Texture>(uploadChannel(compiled.device, options.cache, channel, faces));
    for (auto* user : file.users) *user = texture;
  }
}

/// A script draws all passes within the Image pass's step. That pass stands for the script's media and
/// controls too.
void planScript(CompiledShader& compiled) {
  const Shader& shader = compiled.shader;
  CompiledPass& image = compiled.passes.front();
  for (const CompiledPass& pass : compiled.passes) {
    const auto isSampler = [](const BoundUniform& uniform) { return isSamplerType(uniform.active.type); };
    const auto units = static_cast<int>(std::ranges::count_if(pass.uniforms, isSampler));
    image.channelCount = std::min(std::max({image.channelCount, pass.channelCount, units}), kMaxChannels);
    image.use.sampledChannels |= pass.use.sampledChannels;
  }
  for (int i = 0; i < image.channelCount; ++i) {
    if (shader.passes.front().channels[i].kind != ChannelKind::Unbound) image.use.sampledChannels.set(i);
  }
  for (const std::string& name : shader.script->controls) {
    const UniformBinding& binding = shader.uniforms.at(name);
    const auto type = static_cast<GLenum>(binding.hint.isColor ? GL_FLOAT_VEC3 : GL_FLOAT);
    image.uniforms.push_back({{.name = name, .type = type}, name, binding});
  }
  compiled.plan.steps = {{.pass = 0, .target = kImageTarget, .hasFeedback = true}};
}

}  // namespace

bool isSamplerType(GLenum type) {
  return type == GL_SAMPLER_2D || type == GL_SAMPLER_3D || type == GL_SAMPLER_CUBE;
}

bool CompiledPass::uses(UniformSemantic semantic) const {
  return std::ranges::any_of(
      uniforms, [&](const BoundUniform& uniform) { return dependsOn(uniform.binding, semantic); });
}

void CompiledPass::prepare(const gl::Canvas& canvas, std::span<const UniformValue> values) const {
  if (tables) tables->bind();
  if (precomputePass) {
    precomputePass->program().use();
    for (std::size_t i = 0; i < values.size(); ++i) gl::upload(uniforms[i].inPrecomputePass, values[i]);
    precomputePass->run(canvas, program);
  }
  program.use();
  for (std::size_t i = 0; i < values.size(); ++i) gl::upload(uniforms[i].active, values[i]);
}

int CompiledShader::textureUnitCount() const {
  int count = 0;
  for (const CompiledPass& pass : passes) count = std::max(count, pass.channelCount + (pass.tables ? 1 : 0));
  return count;
}

bool CompiledShader::uses(UniformSemantic semantic) const {
  if (shader.script) {
    return std::ranges::count(shader.script->reads, semantic) > 0 ||
           std::ranges::any_of(passes, [&](const CompiledPass& pass) { return pass.uses(semantic); });
  }
  return std::ranges::any_of(plan.steps, [&](const Step& step) { return passes[step.pass].uses(semantic); });
}

bool CompiledShader::uses(ChannelKind kind) const {
  if (kind == ChannelKind::Keyboard && shader.script && shader.script->readsKeys) return true;
  return std::ranges::any_of(plan.steps, [&](const Step& step) {
    for (int i = 0; i < passes[step.pass].channelCount; ++i) {
      if (shader.passes[step.pass].channels[i].kind == kind && passes[step.pass].use.sampledChannels[i])
        return true;
    }
    return false;
  });
}

std::set<LiveSource> CompiledShader::liveSources(bool onlyForFeedback) const {
  std::set<LiveSource> sources;
  for (const Step& step : plan.steps) {
    for (int i = 0; i < passes[step.pass].channelCount; ++i) {
      const Channel& channel = shader.passes[step.pass].channels[i];
      if (isLive(channel.kind) && usesChannel(passes[step.pass], i) && (step.hasFeedback || !onlyForFeedback))
        sources.insert(sourceOf(channel));
    }
  }
  return sources;
}

std::optional<std::size_t> CompiledShader::soundPass() const {
  const auto pass = std::ranges::find(shader.passes, PassKind::Sound, &Pass::kind);
  return pass == shader.passes.end() ? std::nullopt : std::optional(pass - shader.passes.begin());
}

void CompiledShader::checkSettable(const UniformValues& values) const {
  std::vector<DeclaredUniform> declared;
  for (const CompiledPass& pass : passes)
    std::ranges::copy(pass.translated.uniforms, std::back_inserter(declared));
  for (const auto& [name, value] : values) mainimage::checkSettable(shader.uniforms, declared, name, value);
}

std::shared_ptr<const CompiledShader> compileShader(const gl::Device& device, Shader shader,
                                                    const CompileOptions& options) {
  CompiledShader compiled{.shader = std::move(shader),
                          .device = device,
                          .keepsAlpha = options.keepAlpha,
                          .isTuned = options.isTuned};
  compiled.warnings = options.media.listMissing(compiled.shader);
  compiled.media = options.media;
  chooseTargets(compiled);
  if (options.keepFloatImage) compiled.targets[kImageTarget].format = PixelFormat::Rgba32F;
  (void)sizeBuffers(compiled, kTypicalWindow, {});  // This reports a wrong size before anything is drawn.
  buildProgramsWithFallback(compiled, options);
  std::vector<PassUsage> uses;
  for (CompiledPass& pass : compiled.passes) {
    bindUniforms(pass, compiled.shader.uniforms);
    uploadTables(pass);
    uses.push_back(pass.use);
  }
  compiled.plan = planPasses(compiled.shader, uses, options.keepUnreadPasses);
  if (compiled.shader.script) planScript(compiled);
  warnOfBlankReads(compiled);
  loadFiles(compiled, options);
  gl::checkErrors("compiling");
  return std::make_shared<const CompiledShader>(std::move(compiled));
}

}  // namespace mainimage
