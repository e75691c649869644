#include "tests/runtime/api/host.h"

#include <fmt/format.h>

#include <algorithm>

namespace mainimage::test {
namespace {

constexpr GLenum kAlphaTestSwitch = 0x0BC0;
constexpr GLenum kFragmentColorClamp = 0x891B;

void setHostileSwitches() {
  for (const GLenum feature :
       {GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD,
        GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK, GL_COLOR_LOGIC_OP,
        GL_FRAMEBUFFER_SRGB, GL_POLYGON_OFFSET_FILL, GL_POLYGON_SMOOTH, GL_CLIP_DISTANCE3})
    glEnable(feature);
  glEnable(kAlphaTestSwitch);
  glBlendFunc(GL_ZERO, GL_ONE);
  glCullFace(GL_FRONT_AND_BACK);
  glFrontFace(GL_CW);
  glDepthFunc(GL_NEVER);
  glStencilFunc(GL_NEVER, 0, 0);
  glScissor(0, 0, 1, 1);
  glSampleCoverage(0, GL_FALSE);
  glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_FALSE);
  glHint(GL_FRAGMENT_SHADER_DERIVATIVE_HINT, GL_NICEST);
}

void setHostileStateBeyondEs30(const GlslTarget& version) {
  const bool isCore = version.api == GlApi::Core;
  if (version.version >= 310) glSampleMaski(0, 0);
  if (version.version >= 320) {
    glDisablei(GL_BLEND, 2);
    glColorMaski(1, GL_TRUE, GL_TRUE, GL_FALSE, GL_TRUE);
  }
  if (!isCore) return glDepthRangef(.1F, .2F);
  glDepthRange(.1, .2);
  glLogicOp(GL_CLEAR);
  glPolygonMode(GL_FRONT_AND_BACK, GL_POINT);
  glPolygonMode(GL_BACK, GL_LINE);
  glClampColor(GL_CLAMP_READ_COLOR, GL_TRUE);
  glClampColor(kFragmentColorClamp, GL_TRUE);
  if (version.version < 450) return;
  glViewportIndexedf(1, 1.5F, 2, 3, 4);
  glDisablei(GL_SCISSOR_TEST, 2);
  glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
}

}  // namespace

GlLoader hostLoader() {
  return gl::HeadlessContext::getProcAddress;
}

HostFramebuffer::HostFramebuffer(Size size, GLenum format, int samples) : size_(size), format_(format) {
  constexpr std::array<GLenum, 3> kPlaces = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1,
                                             GL_DEPTH_STENCIL_ATTACHMENT};
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.id());
  glGenRenderbuffers(3, renderbuffers_.data());
  for (int i = 0; i < 3; ++i) {
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffers_[i]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, i < 2 ? format : GL_DEPTH24_STENCIL8,
                                     size.width, size.height);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, kPlaces[i], GL_RENDERBUFFER, renderbuffers_[i]);
  }
  glDrawBuffers(2, kPlaces.data());
  glClearColor(1, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glViewport(0, 0, size.width, size.height);
}

HostFramebuffer::~HostFramebuffer() {
  glDeleteRenderbuffers(3, renderbuffers_.data());
}

Image HostFramebuffer::image(int drawBuffer) const {
  for (const GLenum feature : {GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD}) glDisable(feature);
  for (const GLenum name : {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS})
    glPixelStorei(name, 0);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  const auto [width, height] = size_;
  const HostFramebuffer resolved(size_, format_);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.id());
  glReadBuffer(GL_COLOR_ATTACHMENT0 + drawBuffer);
  glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);

  Image image{.size = size_, .texels = std::vector<std::uint8_t>(size_.area() * 4)};
  glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved.framebuffer_.id());
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image.texels.data());
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.id());
  return image;
}

HostileState::HostileState(const gl::Device& device)
    : program_(gl::buildInternalProgram(device, {}, "vec4 mi_shade(vec4 p) { return p; }\n", {})) {
  for (int unit = 0; unit < 6; ++unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    for (const SamplerType type : {SamplerType::Cube, SamplerType::Volume, SamplerType::Flat})
      textures_.emplace_back(gl::TextureLayout{.type = type});
    glBindSampler(unit, sampler_.id());
  }
  if (device.glsl.hasCompute)
    glBindImageTexture(0, textures_.back().id(), 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
  program_.use();
  glBindVertexArray(vertices_.id());
  glBindFramebuffer(GL_READ_FRAMEBUFFER, reading_.id());
  for (const GLenum target : {GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER})
    glBindBuffer(target, pixels_.id());
  for (const GLenum name : {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS,
                            GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS,
                            GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_IMAGE_HEIGHT})
    glPixelStorei(name, 8);
  // ES has no such state, though NVIDIA's would obey.
  if (device.glsl.api == GlApi::Core) {
    for (const GLenum name : {GL_UNPACK_SWAP_BYTES, GL_PACK_SWAP_BYTES}) glPixelStorei(name, GL_TRUE);
  }
  setHostileSwitches();
  setHostileStateBeyondEs30(device.glsl);
  while (glGetError() != GL_NO_ERROR) continue;  // From what this kind of context does not have.
}

std::map<std::string, std::vector<double>> wholeGlState() {
  constexpr GLenum kEndOfNames = 0x9560;  // OpenGL 4.6 ends here, and Mesa crashes on some extensions.
  const auto isMemoryCounter = [](GLenum name) {
    return (name >= 0x9047 && name <= 0x904B) || (name >= 0x87FB && name <= 0x87FD);
  };
  std::map<std::string, std::vector<double>> state;
  std::vector<GLfloat> floats(1024);
  std::vector<GLint> integers(1024);
  const auto note = [&](GLenum name, const char* place, int index, auto& answer) {
    if (glGetError() != GL_NO_ERROR) return false;
    state[fmt::format("{:#06x} {} {}", name, place, index)].assign(answer.begin(), answer.begin() + 4);
    std::fill_n(answer.begin(), 4, 0);
    return true;
  };
  for (GLenum name = 1; name < kEndOfNames; ++name) {
    if (name == GL_TIMESTAMP || isMemoryCounter(name)) continue;
    glGetFloatv(name, floats.data());
    note(name, "", 0, floats);
    for (int index = 0; index < 4; ++index) {
      glGetIntegeri_v(name, index, integers.data());
      if (!note(name, "index", index, integers)) break;
    }
  }
  GLint active = 0;
  glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
  for (int unit = 0; unit < 8; ++unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    for (const GLenum name :
         {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_3D, GL_TEXTURE_BINDING_CUBE_MAP, GL_SAMPLER_BINDING}) {
      glGetIntegerv(name, integers.data());
      note(name, "unit", unit, integers);
    }
  }
  glActiveTexture(active);
  return state;
}

}  // namespace mainimage::test
