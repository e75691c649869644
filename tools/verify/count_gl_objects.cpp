// Counts a program's live GL objects from outside. Load it with LD_PRELOAD; it wraps the functions that SDL
// hands out, and keeps the count as an int at the start of the file that GL_OBJECT_COUNT_FILE names.
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>

namespace {

void addToCount(long change) {
  static std::mutex mutex;
  static const int file = open(std::getenv("GL_OBJECT_COUNT_FILE"), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  static int count = 0;
  const std::scoped_lock lock(mutex);
  count += static_cast<int>(change);
  if (pwrite(file, &count, sizeof count, 0) < 0) std::abort();
}

/// Returns a function with the signature of `real` that calls it. Each needs a `kId` of its own.
template <int kId, int kSign>
void* wrapNames(void* real) {
  static auto* const call = reinterpret_cast<void (*)(int, unsigned*)>(real);
  return reinterpret_cast<void*>(+[](int count, unsigned* names) {
    call(count, names);
    addToCount(kSign * std::count_if(names, names + count, [](unsigned name) { return name != 0; }));
  });
}

/// The same for functions that take at most one integer, and create or delete one object.
template <int kId, int kSign>
void* wrapOne(void* real) {
  static auto* const call = reinterpret_cast<void* (*)(unsigned)>(real);
  return reinterpret_cast<void*>(+[](unsigned argument) {
    if (kSign > 0 || argument != 0) addToCount(kSign);
    return call(argument);
  });
}

}  // namespace

extern "C" void* SDL_GL_GetProcAddress(const char* name) {  // NOLINT(readability-identifier-naming)
  static const std::map<std::string, void* (*)(void*)> wrappers = {
      {"glGenBuffers", wrapNames<0, 1>},       {"glGenFramebuffers", wrapNames<1, 1>},
      {"glGenQueries", wrapNames<2, 1>},       {"glGenSamplers", wrapNames<3, 1>},
      {"glGenTextures", wrapNames<4, 1>},      {"glGenVertexArrays", wrapNames<5, 1>},
      {"glCreateProgram", wrapOne<6, 1>},      {"glCreateShader", wrapOne<7, 1>},
      {"glDeleteBuffers", wrapNames<8, -1>},   {"glDeleteFramebuffers", wrapNames<9, -1>},
      {"glDeleteQueries", wrapNames<10, -1>},  {"glDeleteSamplers", wrapNames<11, -1>},
      {"glDeleteTextures", wrapNames<12, -1>}, {"glDeleteVertexArrays", wrapNames<13, -1>},
      {"glDeleteProgram", wrapOne<14, -1>},    {"glDeleteShader", wrapOne<15, -1>}};
  void* real = reinterpret_cast<void* (*)(const char*)>(dlsym(RTLD_NEXT, "SDL_GL_GetProcAddress"))(name);
  const auto wrapper = wrappers.find(name);
  return wrapper == wrappers.end() || real == nullptr ? real : wrapper->second(real);
}
