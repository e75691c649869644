#include "compat/os/drm_linux.h"

#include <gmock/gmock.h>

#include "tests/support/files.h"

namespace mainimage::test {
namespace {

TEST(Connectors, AreThoseThatTheKernelCallsConnected) {
  const TempFolder folder;
  folder.write("card0-HDMI-A-1/status", "connected\n");
  folder.write("card0-HDMI-A-2/status", "disconnected\n");
  folder.write("version", "drm 1.1.0\n");
  EXPECT_THAT(connectedDisplaysIn(folder.path()), testing::ElementsAre("card0-HDMI-A-1"));
}

}  // namespace
}  // namespace mainimage::test
