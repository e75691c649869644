#include <fmt/format.h>

#include <cmath>
#include <mutex>
#include <shared_mutex>

#include "runtime/api/failure.h"
#include "runtime/api/host_input.h"
#include "runtime/api/presenter.h"
#include "runtime/api/source.h"
#include "runtime/render/backend_choice.h"
#include "runtime/render/renderer.h"
#include "runtime/render/sound_pass.h"

namespace mainimage {
namespace {

constexpr double kFarthestSeconds = 1e12;  // Keeps the numbers of samples and laps within their types.

/// All contexts share one table of GL's functions, which each new effect fills again.
std::shared_mutex& functionTableLock() {
  static std::shared_mutex lock;
  return lock;
}

gl::Device openHostDevice(GlLoader loader) {
  if (loader.find == nullptr) throw InputError("no-loader", "the loader of GL's functions is null");
  const std::unique_lock lock(functionTableLock());
  gl::Device device = gl::openDevice(loader.find);
  device.compilesInParallel = false;  // How many threads the driver uses is for the host to say.
  return device;
}

/// Runs `work` with the host's state put aside.
template <typename Work>
auto withBorrowedContext(const gl::Device& device, Work work) try {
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

/// What an effect holds. Making it, compiling and rendering need a borrowed context.
class Effect::Playing {
 public:
  Playing(const Source& source, const gl::Device& hostDevice, const EffectOptions& options)
      : device(hostDevice),
        compiling(compileOptionsOf(options, device)),
        shader(compile(source)),
        renderer(shader, {}),
        presenter(device, compiling.cache) {}

  std::shared_ptr<const CompiledShader> compile(const Source& source) {
    compiling.media = source.contents_->media;
    return compileShader(device, source.contents_->shader, compiling);
  }

  const gl::Texture& render(Size size, const Moment& moment) {
    if (size.width < 1 || size.height < 1)
      throw InputError("bad-size", fmt::format("a picture cannot be {}x{}", size.width, size.height));
    if (std::isnan(moment.seconds) || std::abs(moment.seconds) > kFarthestSeconds)
      throw InputError("bad-time", fmt::format("the time cannot be {} seconds", moment.seconds));
    if (size != renderer.size()) renderer.resize(size);
    for (int i = 0; i < kChannelCount; ++i) setExternalTexture(i, moment.channels[i]);
    renderer.draw(input.nextFrame(*shader, moment));
    const gl::Texture& picture = renderer.image();
    // The host may read it without a sampler, and GL's default filter asks for mipmaps.
    picture.bind(0);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
      glTexParameteri(GL_TEXTURE_2D, axis, GL_CLAMP_TO_EDGE);
    gl::checkErrors("drawing");
    return picture;
  }

  gl::Device device;
  CompileOptions compiling;
  std::shared_ptr<const CompiledShader> shader;
  Renderer renderer;
  Presenter presenter;
  HostInput input;
  std::optional<SoundPass> sound;

 private:
  void setExternalTexture(int index, const GlTexture& texture) {
    if (texture.id == 0) return renderer.setExternalTexture(index, nullptr);
    if (glIsTexture(texture.id) == GL_FALSE)
      throw InputError("bad-texture", fmt::format("{} is no texture of this context", texture.id));
    renderer.setExternalTexture(index,
                                &lent_[index].emplace(texture.id, Size{texture.width, texture.height}));
  }

  std::array<std::optional<gl::Texture>, kChannelCount> lent_;
};

Effect::Effect(const Source& source, GlLoader loader, const EffectOptions& options) {
  gl::Device device;
  try {
    device = openHostDevice(loader);
  } catch (...) {
    rethrowAsFailure();
  }
  playing_ = withBorrowedContext(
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
  withBorrowedContext(playing_->device, [&](const ScopedGlState& context) {
    if (context.target().size.area() == 0) return;  // As while a window is minimised.
    const gl::Texture& picture = playing_->render(context.target().size, moment);
    playing_->presenter.present(playing_->renderer.canvas(), picture, context.target());
    gl::checkErrors("drawing");
  });
}

GlTexture Effect::render(int width, int height, const Moment& moment) {
  return withBorrowedContext(playing_->device, [&](const ScopedGlState&) {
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
  withBorrowedContext(playing_->device, [&](const ScopedGlState&) { playing_->renderer.rewind(); });
  playing_->input.rewind();
}

void Effect::replace(const Source& source) {
  withBorrowedContext(playing_->device, [&](const ScopedGlState&) {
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
    withBorrowedContext(playing_->device, [&](const ScopedGlState&) {
      if (!playing_->sound) playing_->sound.emplace(playing_->shader);
      playing_->sound->render(first, samples, playing_->input.forSound());
      gl::checkErrors("making sound");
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
