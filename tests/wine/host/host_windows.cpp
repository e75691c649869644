// Draws the shader that is named on the command line with the DLL, and prints the colour of one pixel.
#include <mainimage/mainimage.h>
#include <windows.h>
// This header needs the one above.
#include <GL/gl.h>

#include <array>
#include <iostream>

namespace {

void* findGlFunction(const char* name) {
  const PROC exported = GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name);
  return reinterpret_cast<void*>(exported != nullptr ? exported : wglGetProcAddress(name));
}

}  // namespace

int main(int /*argc*/, char** argv) try {
  HDC surface =
      GetDC(CreateWindowExW(0, L"STATIC", L"", WS_POPUP | WS_VISIBLE, 0, 0, 64, 64, {}, {}, {}, {}));
  PIXELFORMATDESCRIPTOR format{};
  format.dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER;
  SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format);
  wglMakeCurrent(surface, wglCreateContext(surface));

  mainimage::Effect effect(mainimage::Source::fromFile(argv[1]), findGlFunction);
  effect.draw({0});
  std::array<GLubyte, 4> colour{};
  glReadPixels(32, 32, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, colour.data());
  for (const int level : colour) std::cout << level << ' ';
} catch (const mainimage::Failure& failure) {
  std::cerr << failure.what();
  return 1;
}
