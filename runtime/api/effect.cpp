#include <fmt/format.h>

#include <cmath>
#include <mutex>
#include <shared_mutex>

#include "runtime/api/host_input.h"
#include "runtime/api/internal.h"
#include "runtime/api/presenter.h"
#include "runtime/render/backend_choice.h"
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
  device.compilesInParallel = false;  // How many threads the driver uses is for the host to say.
  return device;
} catch (...) {
  rethrowAsFailure();
}

/// Runs `work` with GL's default state, and then restores the host's.
template <typename Work>
auto withScopedGlState(const gl::Device& device, Work work) try {
  const std::shared_lock lock(functionTableLock());
  const ScopedGlState context(device);
  return work(context);
} catch (...) {
  rethrowAsFailure();
}

CompileOptions compileOptionsOf(const EffectOptions& options, const gl::Device& device) {
  const DiskCache cache = options.cacheFolder.empty() ? DiskCache() : DiskCache(options.cacheFolder);
  return {.stage = chooseStage(options.mayUseCompute ? Backend::Auto : Backend::Fragment, device, cache),
          .cache = cache,
          .keepAlpha = options.keepsAlpha,
          .probesCompute = true};
}

}  // namespace

/// An effect's state. Constructing it, compiling and rendering need a ScopedGlState.
class Effect::Playing {
 public:
  Playing(const Source& source, const gl::Device& hostDevice, const EffectOptions& options)
      : device(hostDevice),
        compileOptions(compileOptionsOf(options, device)),
        shader(compile(source)),
        renderer(shader, {}),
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
    renderer.draw(input.nextFrame(*shader, moment));
    const gl::Texture& image = renderer.image();
    // The host may read it without a sampler, and GL's default filter asks for mipmaps.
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
  Presenter presenter;
  HostInput input;
  std::optional<SoundPass> sound;

 private:
  void setExternalTexture(int index, const GlTexture& texture) {
    if (texture.id == 0) return renderer.setExternalTexture(index, nullptr);
    if (glIsTexture(texture.id) == GL_FALSE)
      throw InputError("bad-texture", fmt::format("{} is not a texture of the current context.", texture.id));
    renderer.setExternalTexture(index,
                                &lent_[index].emplace(texture.id, Size{texture.width, texture.height}));
  }

  std::array<std::optional<gl::Texture>, kChannelCount> lent_;
};

Effect::Effect(const Source& source, GlLoader loader, const EffectOptions& options) {
  const gl::Device device = openHostDevice(loader);
  playing_ = withScopedGlState(
      device, [&](const ScopedGlState&) { return std::make_unique<Playing>(source, device, options); });
}

Effect::~Effect() {
  const std::shared_lock lock(functionTableLock());
  playing_.reset();
}

Effect::Effect(Effect&& other) noexcept = default;

Effect& Effect::operator=(Effect&& other) noexcept {
  Effect taken(std::move(other));
  playing_.swap(taken.playing_);
  return *this;
}

void Effect::draw(const Moment& moment) {
  withScopedGlState(playing_->device, [&](const ScopedGlState& context) {
    if (context.target().size.area() == 0) return;  // This happens while a window is minimised.
    const gl::Texture& image = playing_->render(context.target().size, moment);
    playing_->presenter.present(playing_->renderer.canvas(), image, context.target());
    gl::checkErrors("drawing");
  });
}

GlTexture Effect::render(int width, int height, const Moment& moment) {
  return withScopedGlState(playing_->device, [&](const ScopedGlState&) {
    return GlTexture{playing_->render({width, height}, moment).id(), width, height};
  });
}

void Effect::setPointer(double x, double y, bool isDown) {
  playing_->input.events.mouse.set({x, y}, isDown);
}

void Effect::setKey(int keyCode, bool isDown) {
  playing_->input.events.keyboard.set(keyCode, isDown);
}

void Effect::setUniform(const std::string& name, const std::vector<double>& value) try {
  playing_->shader->checkSettable({{name, value}});
  playing_->input.events.uniforms[name] = value;
} catch (...) {
  rethrowAsFailure();
}

void Effect::rewind() {
  withScopedGlState(playing_->device, [&](const ScopedGlState&) { playing_->renderer.rewind(); });
  playing_->input.rewind();
}

void Effect::replace(const Source& source) {
  withScopedGlState(playing_->device, [&](const ScopedGlState&) {
    playing_->shader = playing_->compile(source);
    playing_->sound.reset();
    playing_->input.closeFiles();
    playing_->renderer.replace(playing_->shader);
  });
}

bool Effect::hasSound() const {
  return playing_->shader->soundPass().has_value();
}

void Effect::renderSound(std::int64_t first, float* levels, std::size_t frames) {
  std::vector<StereoSample> samples(frames);
  if (hasSound()) {
    withScopedGlState(playing_->device, [&](const ScopedGlState&) {
      if (!playing_->sound) playing_->sound.emplace(playing_->shader);
      playing_->sound->render(first, samples, playing_->input.forSound());
      gl::checkErrors("rendering sound");
    });
  }
  for (const StereoSample& sample : samples) {
    *levels++ = sample.left;
    *levels++ = sample.right;
  }
}

std::vector<Message> Effect::messages() const {
  Diagnostics all = playing_->shader->shader.notes;
  all.insert(all.end(), playing_->shader->warnings.begin(), playing_->shader->warnings.end());
  return messagesOf(all);
}

}  // namespace mainimage
