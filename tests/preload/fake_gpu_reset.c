// Preloaded into the kiosk, this reports a GPU reset once the file named by FAKE_GPU_RESET_FILE appears.
// Like a real driver, it tells only a context that was created with the strategy GL_LOSE_CONTEXT_ON_RESET.
#define _GNU_SOURCE
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void* realProcAddress(const char* name) {
  return ((void* (*)(const char*))dlsym(RTLD_NEXT, "SDL_GL_GetProcAddress"))(name);
}

static GLenum fakeResetStatus(void) {
  GLint strategy = 0;
  ((PFNGLGETINTEGERVPROC)realProcAddress("glGetIntegerv"))(GL_RESET_NOTIFICATION_STRATEGY, &strategy);
  const char* file = getenv("FAKE_GPU_RESET_FILE");
  const int isReset = strategy == GL_LOSE_CONTEXT_ON_RESET && file != NULL && remove(file) == 0;
  return isReset ? GL_UNKNOWN_CONTEXT_RESET : GL_NO_ERROR;
}

void* SDL_GL_GetProcAddress(const char* name) {  // NOLINT(readability-identifier-naming)
  return strstr(name, "glGetGraphicsResetStatus") == name ? (void*)fakeResetStatus : realProcAddress(name);
}
