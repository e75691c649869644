#include "runtime/api/scoped_gl_state.h"

#include <algorithm>
#include <array>
#include <climits>

#include "compat/model/shader.h"

#include "compat/glsl/emit/storage_images.h"

namespace mainimage {
namespace {

constexpr int kNever = INT_MAX;
constexpr int kMaxErrorFlags = 8;  // A context that is lost may report errors for ever.

// These belong to the compatibility profile, which our loader does not declare.
constexpr GLenum kAlphaTest = 0x0BC0;
constexpr GLenum kClampFragmentColor = 0x891B;
constexpr GLenum kPolygonStipple = 0x0B42;

GLint stateOf(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

GLint stateOf(GLenum name, GLuint index) {
  GLint value = 0;
  glGetIntegeri_v(name, index, &value);
  return value;
}

void clearErrors() {
  for (int i = 0; i < kMaxErrorFlags && glGetError() != GL_NO_ERROR; ++i) continue;
}

}  // namespace

ScopedGlState::ScopedGlState(const gl::Device& device, int textureUnits)
    : version_(device.glsl),
      isCore_(version_.api == GlApi::Core),
      isCompatibility_(isCore_ &&
                       (stateOf(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0) {
  clearErrors();
  pauseTransformFeedback();  // It is resumed last, after the host's program is restored.
  resetCapabilities();
  resetDrawBuffers();
  resetViewports();
  resetRasterization();
  resetClamps();
  resetPixelTransfer();
  saveTextureUnits(textureUnits);
  saveImageUnit();
  if (device.isSoftware) saveStorageBuffer(0);  // The check for llvmpipe's loop limit binds it.
  for (const GLuint binding : {kFirstImageBinding, kFirstImageBinding + 1}) saveStorageBuffer(binding);
  saveBlendingAndDepth();
  saveBindings();
}

ScopedGlState::~ScopedGlState() {
  std::for_each(restoreActions_.rbegin(), restoreActions_.rend(), [](const auto& undo) { undo(); });
}

bool ScopedGlState::has(int coreVersion, int esVersion) const {
  return version_.version >= (isCore_ ? coreVersion : esVersion);
}

void ScopedGlState::disableCapability(GLenum feature) {
  const bool isOn = glIsEnabled(feature) == GL_TRUE;
  if (isOn) glDisable(feature);
  restoreActions_.emplace_back([=] { (isOn ? glEnable : glDisable)(feature); });
}

template <typename Set>
void ScopedGlState::overrideInteger(GLenum name, GLint ours, Set set) {
  const GLint hostValue = stateOf(name);
  if (hostValue != ours) set(ours);
  restoreActions_.emplace_back([=] { set(hostValue); });
}

void ScopedGlState::pauseTransformFeedback() {
  if (!has(400, 300) || stateOf(GL_TRANSFORM_FEEDBACK_ACTIVE) == 0 ||
      stateOf(GL_TRANSFORM_FEEDBACK_PAUSED) != 0)
    return;
  glPauseTransformFeedback();
  restoreActions_.emplace_back([] { glResumeTransformFeedback(); });
}

void ScopedGlState::resetCapabilities() {
  for (const GLenum feature :
       {GL_CULL_FACE, GL_DEPTH_TEST, GL_DITHER, GL_POLYGON_OFFSET_FILL, GL_RASTERIZER_DISCARD,
        GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_STENCIL_TEST})
    disableCapability(feature);
  if (has(330, 310)) disableCapability(GL_SAMPLE_MASK);
  if (has(400, 320)) disableCapability(GL_SAMPLE_SHADING);
  if (!isCore_) return;
  for (const GLenum feature : {GL_COLOR_LOGIC_OP, GL_FRAMEBUFFER_SRGB, GL_POLYGON_SMOOTH,
                               GL_SAMPLE_ALPHA_TO_ONE, GL_TEXTURE_CUBE_MAP_SEAMLESS})
    disableCapability(feature);
  for (int i = stateOf(GL_MAX_CLIP_DISTANCES); i-- > 0;) disableCapability(GL_CLIP_DISTANCE0 + i);
  if (!isCompatibility_) return;
  disableCapability(kAlphaTest);
  disableCapability(kPolygonStipple);
}

// glColorMask and glDisable(GL_BLEND) affect every draw buffer, so the state of each is saved.
void ScopedGlState::resetDrawBuffers() {
  std::array<GLboolean, 4> mask{};
  if (has(330, 320)) {
    for (int i = stateOf(GL_MAX_DRAW_BUFFERS); i-- > 0;) {
      glGetBooleani_v(GL_COLOR_WRITEMASK, i, mask.data());
      restoreActions_.emplace_back([i, mask, blends = glIsEnabledi(GL_BLEND, i) == GL_TRUE] {
        glColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
        if (blends) glEnablei(GL_BLEND, i);
      });
    }
    glDisable(GL_BLEND);
  } else {
    glGetBooleanv(GL_COLOR_WRITEMASK, mask.data());
    restoreActions_.emplace_back([mask] { glColorMask(mask[0], mask[1], mask[2], mask[3]); });
    disableCapability(GL_BLEND);
  }
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

// glViewport and glScissor set every viewport, so all are saved.
void ScopedGlState::resetViewports() {
  std::array<GLint, 4> box{};
  glGetIntegerv(GL_VIEWPORT, box.data());
  target_ = {static_cast<GLuint>(stateOf(GL_DRAW_FRAMEBUFFER_BINDING)), box[0], box[1], {box[2], box[3]}};
  std::array<GLint, 4> scissor{};
  if (!has(410, kNever)) {
    glGetIntegerv(GL_SCISSOR_BOX, scissor.data());
    restoreActions_.emplace_back([box, scissor] {
      glViewport(box[0], box[1], box[2], box[3]);
      glScissor(scissor[0], scissor[1], scissor[2], scissor[3]);
    });
    return disableCapability(GL_SCISSOR_TEST);
  }
  for (int i = stateOf(GL_MAX_VIEWPORTS); i-- > 0;) {
    std::array<GLfloat, 4> exactBox{};
    glGetFloati_v(GL_VIEWPORT, i, exactBox.data());
    glGetIntegeri_v(GL_SCISSOR_BOX, i, scissor.data());
    restoreActions_.emplace_back([i, exactBox, scissor, cuts = glIsEnabledi(GL_SCISSOR_TEST, i) == GL_TRUE] {
      glViewportIndexedfv(i, exactBox.data());
      glScissorIndexedv(i, scissor.data());
      if (cuts) glEnablei(GL_SCISSOR_TEST, i);
    });
  }
  glDisable(GL_SCISSOR_TEST);
}

// This state also affects gl_FrontFacing, gl_FragCoord.z and derivatives.
void ScopedGlState::resetRasterization() {
  overrideInteger(GL_FRONT_FACE, GL_CCW, glFrontFace);
  const auto resetHint = [&](GLenum hint) {
    overrideInteger(hint, GL_DONT_CARE, [hint](GLint mode) { glHint(hint, mode); });
  };
  resetHint(GL_FRAGMENT_SHADER_DERIVATIVE_HINT);
  if (!isCore_ || isCompatibility_) resetHint(GL_GENERATE_MIPMAP_HINT);

  const auto setDepths = [isCore = isCore_, hasSeveral = has(410, kNever)](GLfloat least, GLfloat most) {
    if (hasSeveral) return glDepthRangeIndexed(0, least, most);
    return isCore ? glDepthRange(least, most) : glDepthRangef(least, most);
  };
  std::array<GLfloat, 2> depths{};
  glGetFloatv(GL_DEPTH_RANGE, depths.data());
  setDepths(0, 1);
  restoreActions_.emplace_back([=] { setDepths(depths[0], depths[1]); });
  if (!isCore_) return;

  std::array<GLint, 2> modes{};
  glGetIntegerv(GL_POLYGON_MODE, modes.data());
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  restoreActions_.emplace_back([modes, hasTwoSides = isCompatibility_] {
    glPolygonMode(GL_FRONT_AND_BACK, modes[0]);
    if (hasTwoSides) glPolygonMode(GL_BACK, modes[1]);
  });
  if (!has(450, kNever)) return;
  restoreActions_.emplace_back([origin = stateOf(GL_CLIP_ORIGIN), depth = stateOf(GL_CLIP_DEPTH_MODE)] {
    glClipControl(origin, depth);
  });
  glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
}

// Floats must not be clamped, because buffers and the Sound pass hold values outside 0 to 1.
void ScopedGlState::resetClamps() {
  const auto resetClamp = [&](GLenum name) {
    overrideInteger(name, GL_FIXED_ONLY, [name](GLint mode) { glClampColor(name, mode); });
  };
  if (isCore_) resetClamp(GL_CLAMP_READ_COLOR);
  if (isCompatibility_) resetClamp(kClampFragmentColor);
}

void ScopedGlState::resetPixelTransfer() {
  const auto resetStore = [&](GLenum name, GLint ours) {
    overrideInteger(name, ours, [name](GLint value) { glPixelStorei(name, value); });
  };
  for (const GLenum name : {GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT}) resetStore(name, 4);
  for (const GLenum name :
       {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS, GL_UNPACK_IMAGE_HEIGHT,
        GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS})
    resetStore(name, 0);
  if (isCore_) {
    resetStore(GL_PACK_SWAP_BYTES, GL_FALSE);
    resetStore(GL_UNPACK_SWAP_BYTES, GL_FALSE);
  }
  overrideInteger(GL_PIXEL_PACK_BUFFER_BINDING, 0, [](GLint id) { glBindBuffer(GL_PIXEL_PACK_BUFFER, id); });
  overrideInteger(GL_PIXEL_UNPACK_BUFFER_BINDING, 0,
                  [](GLint id) { glBindBuffer(GL_PIXEL_UNPACK_BUFFER, id); });
}

void ScopedGlState::saveTextureUnits(int count) {
  restoreActions_.emplace_back([unit = stateOf(GL_ACTIVE_TEXTURE)] { glActiveTexture(unit); });
  for (int unit = count; unit-- > 0;) {  // Unit 0 is left active for creating textures.
    glActiveTexture(GL_TEXTURE0 + unit);
    restoreActions_.emplace_back(
        [unit, flat = stateOf(GL_TEXTURE_BINDING_2D), volume = stateOf(GL_TEXTURE_BINDING_3D),
         cube = stateOf(GL_TEXTURE_BINDING_CUBE_MAP), sampler = stateOf(GL_SAMPLER_BINDING)] {
          // The host may have bound a texture of ours that has just been deleted.
          const auto ifAlive = [](GLuint id) { return id != 0 && glIsTexture(id) == GL_TRUE ? id : 0; };
          glActiveTexture(GL_TEXTURE0 + unit);
          glBindTexture(GL_TEXTURE_2D, ifAlive(flat));
          glBindTexture(GL_TEXTURE_3D, volume);
          glBindTexture(GL_TEXTURE_CUBE_MAP, cube);
          glBindSampler(unit, sampler);
        });
  }
}

void ScopedGlState::saveImageUnit() {
  if (!version_.hasCompute) return;
  GLboolean isLayered = GL_FALSE;
  glGetBooleani_v(GL_IMAGE_BINDING_LAYERED, 0, &isLayered);
  restoreActions_.emplace_back(
      [isLayered, name = stateOf(GL_IMAGE_BINDING_NAME, 0), level = stateOf(GL_IMAGE_BINDING_LEVEL, 0),
       layer = stateOf(GL_IMAGE_BINDING_LAYER, 0), access = stateOf(GL_IMAGE_BINDING_ACCESS, 0),
       format = stateOf(GL_IMAGE_BINDING_FORMAT, 0)] {
        if (stateOf(GL_IMAGE_BINDING_NAME, 0) != name || stateOf(GL_IMAGE_BINDING_ACCESS, 0) != access)
          glBindImageTexture(0, name, level, isLayered, layer, access, format);
      });
}

void ScopedGlState::saveStorageBuffer(GLuint binding) {
  if (!version_.hasStorageBuffers) return;
  GLint64 start = 0;
  GLint64 size = 0;
  glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, binding, &start);
  glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, binding, &size);
  restoreActions_.emplace_back([binding, start, size,
                                indexed = stateOf(GL_SHADER_STORAGE_BUFFER_BINDING, binding),
                                generic = stateOf(GL_SHADER_STORAGE_BUFFER_BINDING)] {
    if (size > 0) {
      glBindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, indexed, start, size);
    } else {
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, indexed);
    }
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, generic);
  });
}

// Only a shader with a script changes these.
void ScopedGlState::saveBlendingAndDepth() {
  restoreActions_.emplace_back(
      [source = stateOf(GL_BLEND_SRC_RGB), destination = stateOf(GL_BLEND_DST_RGB),
       sourceAlpha = stateOf(GL_BLEND_SRC_ALPHA), destinationAlpha = stateOf(GL_BLEND_DST_ALPHA),
       equation = stateOf(GL_BLEND_EQUATION_RGB), alphaEquation = stateOf(GL_BLEND_EQUATION_ALPHA),
       comparison = stateOf(GL_DEPTH_FUNC), writesDepth = stateOf(GL_DEPTH_WRITEMASK),
       vertices = stateOf(GL_ARRAY_BUFFER_BINDING)] {
        glBlendFuncSeparate(source, destination, sourceAlpha, destinationAlpha);
        glBlendEquationSeparate(equation, alphaEquation);
        glDepthFunc(comparison);
        glDepthMask(writesDepth);
        glBindBuffer(GL_ARRAY_BUFFER, vertices);
      });
}

void ScopedGlState::saveBindings() {
  restoreActions_.emplace_back([drawing = target_.framebuffer, reading = stateOf(GL_READ_FRAMEBUFFER_BINDING),
                                vertices = stateOf(GL_VERTEX_ARRAY_BINDING),
                                program = stateOf(GL_CURRENT_PROGRAM)] {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, drawing);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, reading);
    glBindVertexArray(vertices);
    // If the host deleted its program while it was in use, GL destroyed it when we unbound it.
    glUseProgram(glIsProgram(program) == GL_TRUE ? program : 0);
  });
}

}  // namespace mainimage
