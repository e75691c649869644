#include <gtest/gtest.h>

#include <cstdlib>

#include "compat/os/isolation.h"
#include "compat/os/system.h"
#include "tests/support/files.h"
#include "tests/support/platform.h"
#include "tests/support/process.h"

// No test, and no program that one starts, may see the user's display, speakers, caches or network.
int main(int argc, char** argv) try {
  mainimage::setUpProgram();
  if (argc >= 2 && argv[1] == mainimage::kWorkerArgument) mainimage::test::serveTestTask();
  testing::InitGoogleTest(&argc, argv);
  using mainimage::test::setVariable;
  const mainimage::test::TempFolder home;
  for (const char* name : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}) {
    setVariable(name, home / name);
  }
  setVariable("XDG_RUNTIME_DIR", home.path().string());
  for (const char* name : {"DISPLAY", "NOTIFY_SOCKET", "WAYLAND_DISPLAY", "SHADERTOY_API_KEY"})
    setVariable(name, "");
  setVariable("LIBGL_ALWAYS_SOFTWARE", "1");
  setVariable("MAINIMAGE_OFFLINE", "1");
  setVariable("PULSE_SERVER", "unix:" + home / "no-server");
  setVariable("SDL_AUDIODRIVER", "pulseaudio");
  return RUN_ALL_TESTS();
} catch (const std::exception& error) {
  std::puts(error.what());
  return EXIT_FAILURE;
}
