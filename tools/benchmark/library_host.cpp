// Times the library's calls for library.py. Takes a shader, a width, a height, a count of frames and a cache.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <mainimage/mainimage.h>

#include <cstdio>

namespace {

template <typename Work>
void report(const char* name, int times, Work work) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < times; ++i) work(i);
  glFinish();
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  std::printf("%s\t%f\n", name, taken.count() / times);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const int width = std::stoi(argv[2]);
  const int height = std::stoi(argv[3]);
  const int frames = std::stoi(argv[4]);
  const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  eglMakeCurrent(display, nullptr, nullptr, eglCreateContext(display, nullptr, nullptr, attributes));
  GLuint framebuffer = 0;
  GLuint renderbuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glGenRenderbuffers(1, &renderbuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
  glViewport(0, 0, width, height);

  std::optional<mainimage::Source> source;
  std::optional<mainimage::Effect> effect;
  report("load", 1, [&](int) { source = mainimage::Source::fromFile(argv[1]); });
  report("compile", 1, [&](int) {
    effect.emplace(*source, eglGetProcAddress, mainimage::EffectOptions{false, false, argv[5]});
  });
  report("first draw", 1, [&](int) { effect->draw({}); });
  report("draw", frames, [&](int i) {
    effect->draw({(i + 1) / 60.0});
    glFinish();
  });
  report("render", frames, [&](int i) {
    (void)effect->render(width, height, {i / 60.0});
    glFinish();
  });
  report("state", 1000, [&](int) { effect->rewind(); });
}
