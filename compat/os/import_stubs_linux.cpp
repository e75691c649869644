#include <dlfcn.h>
#include <fmt/format.h>

#include <cstring>

#include "compat/base/diagnostic.h"

/// The stubs of import_stubs_linux.s.in call this with a library's name, which a function's name follows.
extern "C" void* mainimageFindImport(const char* library) {
  const char* name = library + std::strlen(library) + 1;
  // The search is global, as for a linked library, so that LD_PRELOAD still works.
  void* function = dlopen(library, RTLD_LAZY | RTLD_GLOBAL) == nullptr ? nullptr : dlsym(RTLD_DEFAULT, name);
  if (function != nullptr) return function;
  throw mainimage::SystemError("no-library",
                               fmt::format("This needs {}. Install it. ({})", library, dlerror()));
}
