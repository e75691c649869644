// A host with a glad and an stb of its own, under their usual names, and with a decimal comma if its
// environment has one. It prints what the installed library draws, and what that throws.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <mainimage/mainimage.h>

#define STB_IMAGE_IMPLEMENTATION
#include <stb/stb_image.h>

#include <clocale>
#include <cstdio>

extern "C" {
void (*glad_glDrawArrays)() = nullptr;
int gladLoadGLES2() {
  return 0;
}
}

int main(int /*argc*/, char** argv) {
  std::setlocale(LC_ALL, "");
  stbi_set_flip_vertically_on_load(1);
  const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  eglInitialize(display, nullptr, nullptr);
  eglMakeCurrent(display, nullptr, nullptr, eglCreateContext(display, nullptr, nullptr, attributes));

  // The image is red above green.
  mainimage::LoadOptions options;
  options.channels[0] = argv[1];
  const char* code = "void mainImage(out vec4 o, vec2 p) { o = texelFetch(iChannel0, ivec2(0), 0) * 0.8; }";
  mainimage::Effect effect(mainimage::Source::fromText(code, options), eglGetProcAddress);
  const mainimage::GlTexture image = effect.render(1, 1, {});

  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, image.id, 0);
  unsigned char pixel[4] = {};
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
  std::printf("%d %d %d%s\n", pixel[0], pixel[1], pixel[2],
              glad_glDrawArrays ? " and its loader was overwritten" : "");

  try {
    (void)mainimage::Source::fromText("");
  } catch (const mainimage::Failure& failure) {
    std::puts(failure.messages().at(0).id.c_str());
  }
}
