#include <gtest/gtest.h>

#include <cstdlib>

#include "compat/os/isolation.h"
#include "compat/os/system.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

// No test, and no program that one starts, may see the user's display, speakers, caches or network.
int main(int argc, char** argv) try {
  mainimage::setUpProgram();
  if (argc == 2 && argv[1] == mainimage::kWorkerArgument) mainimage::test::serveTestTask();
  testing::InitGoogleTest(&argc, argv);
  const mainimage::test::TempFolder home;
  for (const char* name : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}) {
    setenv(name, (home / name).c_str(), 1);
  }
  setenv("XDG_RUNTIME_DIR", home.path().c_str(), 1);
  for (const char* name : {"DISPLAY", "NOTIFY_SOCKET", "WAYLAND_DISPLAY", "SHADERTOY_API_KEY"})
    unsetenv(name);
  setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
  setenv("MAINIMAGE_OFFLINE", "1", 1);
  setenv("PULSE_SERVER", ("unix:" + home / "no-server").c_str(), 1);
  setenv("SDL_AUDIODRIVER", "pulseaudio", 1);
  return RUN_ALL_TESTS();
} catch (const std::exception& error) {
  std::puts(error.what());
  return EXIT_FAILURE;
}
