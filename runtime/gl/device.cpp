#include "runtime/gl/device.h"

#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>

#include "compat/base/limits.h"

namespace mainimage::gl {
namespace {

std::string textOf(PFNGLGETSTRINGPROC getString, GLenum name) {
  const GLubyte* text = getString == nullptr ? nullptr : getString(name);
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

int integerOf(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

}  // namespace

std::span<const ContextVersion> contextVersionsFor(ApiChoice choice) {
  static constexpr auto kVersions =
      std::to_array<ContextVersion>({{GlApi::Core, 4, 5}, {GlApi::Core, 3, 3}, {GlApi::Es, 3, 0}});
  if (choice == ApiChoice::Auto) return kVersions;
  return choice == ApiChoice::Core ? std::span(kVersions).first(2) : std::span(kVersions).last(1);
}

void Device::checkFits(Size size, const std::string& what) const {
  if (std::max(size.width, size.height) <= maxTextureSize) return;
  throw InputError("too-large",
                   fmt::format("The size of {} is {}x{}, but this driver allows at most {} pixels a side.",
                               what, size.width, size.height, maxTextureSize));
}

Device openDevice(GlProcLoader getProcAddress) {
  const auto getString = reinterpret_cast<PFNGLGETSTRINGPROC>(getProcAddress("glGetString"));
  const std::string versionText = textOf(getString, GL_VERSION);
  if (versionText.empty()) throw SystemError("no-gl", "No OpenGL context is current on this thread.");
  const bool isEs = versionText.starts_with("OpenGL ES");
  const int loaded = isEs ? gladLoadGLES2(getProcAddress) : gladLoadGL(getProcAddress);
  const int version = 100 * GLAD_VERSION_MAJOR(loaded) + 10 * GLAD_VERSION_MINOR(loaded);

  const bool isSupported = isEs ? version >= 300 && GLAD_GL_EXT_color_buffer_float != 0
                                : version >= 420 || (version >= 330 && GLAD_GL_ARB_texture_storage != 0);
  if (!isSupported) {
    throw SystemError(
        "no-gl",
        fmt::format("The driver offers \"{}\", but mainimage needs OpenGL 3.3 with ARB_texture_storage, or "
                    "OpenGL ES 3.0 with EXT_color_buffer_float.",
                    versionText));
  }
  const std::string renderer = textOf(getString, GL_RENDERER);
  const bool isSoftware = renderer.starts_with("llvmpipe");
  const bool hasCompute = version >= (isEs ? 310 : 430);
  const bool hasDerivatives = GLAD_GL_NV_compute_shader_derivatives != 0 && version >= (isEs ? 320 : 450);
  const bool mayHaveBinaries = isEs || version >= 410 || GLAD_GL_ARB_get_program_binary != 0;
  // Wine passes on the driver's list of extensions, but lacks this function.
  const bool hasEsBufferStorage = GLAD_GL_EXT_buffer_storage != 0 && glBufferStorageEXT != nullptr;
  return {.renderer = renderer,
          .identity = fmt::format("{} / {} / {}", textOf(getString, GL_VENDOR), renderer, versionText),
          .glsl = {isEs ? GlApi::Es : GlApi::Core, version, hasCompute, hasDerivatives,
                   hasCompute && integerOf(GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS) > 0,
                   !(isSoftware && renderer.ends_with("512 bits)"))},
          .maxTextureSize = std::min(integerOf(GL_MAX_TEXTURE_SIZE), limits::kMaxRenderSize),
          .filtersFloat32 = !isEs || GLAD_GL_OES_texture_float_linear != 0,
          .hasProgramBinaries = mayHaveBinaries && integerOf(GL_NUM_PROGRAM_BINARY_FORMATS) > 0,
          .hasPersistentBuffers = isEs ? hasEsBufferStorage : GLAD_GL_ARB_buffer_storage != 0,
          .compilesInParallel = GLAD_GL_KHR_parallel_shader_compile != 0,
          .isSoftware = isSoftware};
}

void checkErrors(const char* doing) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  const std::string reason = error == GL_OUT_OF_MEMORY  ? "ran out of memory"
                             : error == GL_CONTEXT_LOST ? "was reset"
                                                        : fmt::format("reported error {:#06x}", error);
  throw SystemError("gl-error", fmt::format("The graphics driver {} while {}.", reason, doing));
}

}  // namespace mainimage::gl
