#include <fmt/format.h>

#include <cmath>
#include <mutex>
#include <shared_mutex>

#include "runtime/api/internal.h"
#include "runtime/api/presenter.h"
#include "runtime/input/frame_input.h"
#include "runtime/inspect/loop_limit.h"
#include "runtime/render/backend_choice.h"
#include "runtime/render/offline_media.h"
#include "runtime/render/renderer.h"
#include "runtime/render/sound_pass.h"

namespace mainimage {
namespace {

constexpr double kMaxSeconds = 1e12;  // This keeps sample indices and loop counts within their types.

/// All contexts share one table of GL function pointers, which each new effect fills again.
std::shared_mutex& functionTableLock() {
  static std::shared_mutex lock;
  return lock;
}

gl::Device openHostDevice(GlLoader loader) try {
  if (loader.find == nullptr)
    throw InputError("no-loader", "The GL function loader is null. Pass one such as glfwGetProcAddress.");
  const std::unique_lock lock(functionTableLock());
  gl::Device device = gl::openDevice(loader.find);
  device.compilesInParallel = false;  // The host decides how many compiler threads the driver uses.
  return device;
} catch (...) {
  rethrowAsFailure();
}

/// Runs `work` with GL's default state, and then restores the host's.
template <typename Work>
auto withScopedGlState(const gl::Device& device, int textureUnits, Work work) try {
  const std::shared_lock lock(functionTableLock());
  const ScopedGlState scope(device, textureUnits);
  return work(scope);
} catch (...) {
  rethrowAsFailure();
}

CompileOptions compileOptionsOf(const EffectOptions& options, const gl::Device& device) {
  const DiskCache cache = options.cacheFolder.empty() ? DiskCache() : DiskCache(options.cacheFolder);
  return {.stage = chooseStage(options.mayUseCompute ? Backend::Auto : Backend::Fragment, device, cache),
          .cache = cache,
          .keepAlpha = options.keepsAlpha,
          .probesCompute = true,
          .movesTables = true,
          .loopCheck = LoopCheck::Detect};
}

/// Returns the newest samples, preceded by silence if there are too few.
AudioWindow newestOf(AudioView audio) {
  AudioWindow window{};
  for (std::size_t age = 1; age <= std::min(audio.frames, window.size()); ++age) {
    const float* pair = audio.levels + 2 * (audio.frames - age);
    window[window.size() - age] = clipped(StereoSample{pair[0], pair[1]});
  }
  return window;
}

}  // namespace

/// An effect's state. Constructing it, compiling and rendering need a ScopedGlState.
class Effect::State {
 public:
  State(const Source& source, const gl::Device& hostDevice, const EffectOptions& options)
      : device(hostDevice),
        compileOptions(compileOptionsOf(options, device)),
        shader(compile(source)),
        renderer(shader, {}, Slicing::Off),  // Slicing would make the host wait for the GPU.
        presenter(device, compileOptions.cache) {}

  std::shared_ptr<const CompiledShader> compile(const Source& source) {
    compileOptions.media = source.contents_->media;
    return compileShader(device, source.contents_->shader, compileOptions);
  }

  const gl::Texture& render(Size size, const Moment& moment) {
    if (size.width < 1 || size.height < 1)
      throw InputError("bad-size", fmt::format("Cannot draw at {}x{}. Both sides must be positive.",
                                               size.width, size.height));
    if (std::isnan(moment.seconds) || std::abs(moment.seconds) > kMaxSeconds)
      throw InputError(
          "bad-time",
          fmt::format("Cannot draw at {} seconds. The time must be from -1e12 to 1e12.", moment.seconds));
    if (size != renderer.size()) renderer.resize(size);
    for (int i = 0; i < kChannelCount; ++i) setExternalTexture(i, moment.channels[i]);
    renderer.draw(nextInput(moment));
    loopCheck.afterFrame(renderer, last_);
    const gl::Texture& image = renderer.image();
    // The host may sample the image without a sampler object, and GL's default filter needs mipmaps.
    image.bind(0);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
      glTexParameteri(GL_TEXTURE_2D, axis, GL_CLAMP_TO_EDGE);
    gl::checkErrors("drawing");
    return image;
  }

  gl::Device device;
  CompileOptions compileOptions;
  std::shared_ptr<const CompiledShader> shader;
  Renderer renderer;
  LoopLimitCheck loopCheck;
  Presenter presenter;
  std::optional<SoundPass> sound;
  InteractiveInput input;
  std::optional<OfflineMedia> media;
  Analyser analyser;
  std::optional<LocalDate> startDate;  // The first frame or audio render after a rewind sets this.
  std::int64_t framesSinceRewind = 0;

 private:
  /// Builds the next frame's input. It waits for the decoders of the shader's audio and video files.
  const FrameInput& nextInput(const Moment& moment) {
    const bool isContinuous = framesSinceRewind > 0 && moment.seconds >= last_.seconds;
    const double delta = moment.delta.value_or(isContinuous ? moment.seconds - last_.seconds : 1.0 / 60);
    last_ = input.nextFrame({moment.frame.value_or(framesSinceRewind), moment.seconds, delta,
                             delta > 0 ? 1 / delta : last_.frameRate},
                            moment.date.value_or(std::chrono::system_clock::now()));
    if (!startDate) startDate = last_.date;
    ++framesSinceRewind;
    if (!media) {
      media.emplace(*shader, [this](std::int64_t) { return last_.seconds; });
      mediaFrame_ = 0;
    }
    last_.live = media->inputsOf(mediaFrame_++);
    if (moment.audio.levels == nullptr) return last_;
    analyser.update(newestOf(moment.audio));
    for (auto& [source, frame] : last_.live) {
      if (isAudio(source.kind)) frame = analyser.frame(last_.seconds);
    }
    return last_;
  }

  void setExternalTexture(int index, const GlTexture& texture) {
    if (texture.id == 0) return renderer.setExternalTexture(index, nullptr);
    if (glIsTexture(texture.id) == GL_FALSE)
      throw InputError("bad-texture", fmt::format("{} is not a texture of the current context.", texture.id));
    renderer.setExternalTexture(
        index, &externalTextures_[index].emplace(texture.id, Size{texture.width, texture.height}));
  }

  std::array<std::optional<gl::Texture>, kChannelCount> externalTextures_;
  FrameInput last_;
  std::int64_t mediaFrame_ = 0;
};

Effect::Effect(const Source& source, GlLoader loader, const EffectOptions& options) {
  const gl::Device device = openHostDevice(loader);
  state_ = withScopedGlState(device, kChannelCount, [&](const ScopedGlState&) {
    return std::make_unique<State>(source, device, options);
  });
}

Effect::~Effect() {
  const std::shared_lock lock(functionTableLock());
  state_.reset();
}

Effect::Effect(Effect&& other) noexcept = default;

Effect& Effect::operator=(Effect&& other) noexcept {
  Effect taken(std::move(other));
  state_.swap(taken.state_);
  return *this;
}

void Effect::draw(const Moment& moment) {
  withScopedGlState(state_->device, state_->shader->textureUnitCount(), [&](const ScopedGlState& scope) {
    if (scope.target().size.area() == 0) return;  // This happens while a window is minimised.
    const gl::Texture& image = state_->render(scope.target().size, moment);
    state_->presenter.present(state_->renderer.canvas(), image, scope.target());
    gl::checkErrors("drawing");
  });
}

GlTexture Effect::render(int width, int height, const Moment& moment) {
  return withScopedGlState(state_->device, state_->shader->textureUnitCount(), [&](const ScopedGlState&) {
    return GlTexture{state_->render({width, height}, moment).id(), width, height};
  });
}

void Effect::setPointer(double x, double y, bool isDown) {
  state_->input.mouse.set({x, y}, isDown);
}

void Effect::setKey(int keyCode, bool isDown) {
  state_->input.keyboard.set(keyCode, isDown);
}

void Effect::setUniform(const std::string& name, const std::vector<double>& value) try {
  state_->shader->checkSettable({{name, value}});
  state_->input.uniforms[name] = value;
} catch (...) {
  rethrowAsFailure();
}

void Effect::rewind() {
  withScopedGlState(state_->device, state_->shader->textureUnitCount(),
                    [&](const ScopedGlState&) { state_->renderer.rewind(); });
  state_->framesSinceRewind = 0;
  state_->startDate.reset();
  // Audio spectra are smoothed across frames, so audio from before the rewind would still affect them.
  state_->analyser = {};
  if (state_->media) state_->media->resetSmoothing();
}

void Effect::replace(const Source& source) {
  withScopedGlState(state_->device, state_->shader->textureUnitCount(), [&](const ScopedGlState&) {
    state_->shader = state_->compile(source);
    state_->loopCheck = {};
    state_->sound.reset();
    state_->media.reset();
    state_->renderer.replace(state_->shader);
  });
}

bool Effect::hasSound() const {
  return state_->shader->soundPass().has_value();
}

void Effect::renderSound(std::int64_t first, float* levels, std::size_t frames) {
  std::vector<StereoSample> samples(frames);
  if (hasSound()) {
    withScopedGlState(state_->device, state_->shader->textureUnitCount(), [&](const ScopedGlState&) {
      if (!state_->sound) state_->sound.emplace(state_->shader);
      // As on Shadertoy, the Sound pass's date does not advance.
      if (!state_->startDate) state_->startDate = localDateOf(std::chrono::system_clock::now());
      state_->sound->render(first, samples, {.date = *state_->startDate, .uniforms = state_->input.uniforms});
      if (const auto cut = state_->sound->takeLoopOverrun()) throw SystemError({cut->diagnostic});
      gl::checkErrors("rendering sound");
    });
  }
  for (const StereoSample& sample : samples) {
    *levels++ = sample.left;
    *levels++ = sample.right;
  }
}

std::vector<Message> Effect::messages() const {
  Diagnostics all = state_->shader->shader.notes;
  all.insert(all.end(), state_->shader->warnings.begin(), state_->shader->warnings.end());
  return messagesOf(all);
}

}  // namespace mainimage
