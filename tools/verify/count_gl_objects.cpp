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

/// Returns a function with the signature of `real` that calls it. Each line gets an instance of its own.
template <int kLine, int kSign>
void* wrapNames(void* real) {
  static auto* const call = reinterpret_cast<void (*)(int, unsigned*)>(real);
  return reinterpret_cast<void*>(+[](int count, unsigned* names) {
    call(count, names);
    addToCount(kSign * std::count_if(names, names + count, [](unsigned name) { return name != 0; }));
  });
}

/// The same for functions that take at most one integer, and create or delete one object.
template <int kLine, int kSign>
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
      {"glGenBuffers", wrapNames<__LINE__, 1>},      {"glGenFramebuffers", wrapNames<__LINE__, 1>},
      {"glGenQueries", wrapNames<__LINE__, 1>},      {"glGenSamplers", wrapNames<__LINE__, 1>},
      {"glGenTextures", wrapNames<__LINE__, 1>},     {"glGenVertexArrays", wrapNames<__LINE__, 1>},
      {"glCreateProgram", wrapOne<__LINE__, 1>},     {"glCreateShader", wrapOne<__LINE__, 1>},
      {"glDeleteBuffers", wrapNames<__LINE__, -1>},  {"glDeleteFramebuffers", wrapNames<__LINE__, -1>},
      {"glDeleteQueries", wrapNames<__LINE__, -1>},  {"glDeleteSamplers", wrapNames<__LINE__, -1>},
      {"glDeleteTextures", wrapNames<__LINE__, -1>}, {"glDeleteVertexArrays", wrapNames<__LINE__, -1>},
      {"glDeleteProgram", wrapOne<__LINE__, -1>},    {"glDeleteShader", wrapOne<__LINE__, -1>}};
  void* real = reinterpret_cast<void* (*)(const char*)>(dlsym(RTLD_NEXT, "SDL_GL_GetProcAddress"))(name);
  const auto wrapper = wrappers.find(name);
  return wrapper == wrappers.end() || real == nullptr ? real : wrapper->second(real);
}
