#include <gmock/gmock.h>

#include <aclapi.h>
#include <sddl.h>

#include <csignal>

#include "compat/base/diagnostic.h"
#include "compat/os/event_loop.h"
#include "compat/os/files.h"
#include "compat/os/isolation.h"
#include "compat/os/session_end_windows.h"
#include "compat/os/system.h"
#include "compat/os/windows.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;

std::string failureToStart(const std::string& program) try {
  const ChildProcess child({program}, {-1, -1, -1});
  return "";
} catch (const SystemError& error) {
  return error.what();
}

TEST(ProgramSearch, SkipsTheCurrentFolderAndScripts) {
  const TempFolder folder;
  folder.write("script.bat", "exit 0");
  folder.write("planted.exe", "");
  const ScopedVariable path("PATH", ".;;");
  const fs::path before = fs::current_path();
  fs::current_path(folder.path());
  EXPECT_THAT(failureToStart("planted"), testing::HasSubstr("This needs the program planted."));
  EXPECT_THAT(failureToStart("ffmpeg"), testing::HasSubstr("https://ffmpeg.org/"));
  fs::current_path(before);

  const ScopedVariable quotedPath("PATH", '"' + folder.path().string() + '"');
  EXPECT_THAT(failureToStart("planted"), testing::HasSubstr("Cannot start"));
  for (const std::string& script : Words{"script", "script.bat", folder / "script.bat"})
    EXPECT_NE(failureToStart(script), "") << script;
}

TEST(Isolation, LimitsMemoryAndTime) {
  if (GetProcAddress(GetModuleHandleW(L"ntdll"), "wine_get_version") != nullptr)
    GTEST_SKIP() << "Wine ignores the limits of a job";
  constexpr ResourceLimits kLimits = {std::chrono::seconds(2), 64 << 20};
  EXPECT_EQ(runIsolated("reserve", 16 << 20, kLimits), Json(true));
  EXPECT_EQ(runIsolated("reserve", 256 << 20, kLimits), Json(false));
  EXPECT_FALSE(runIsolated("spin", {}, kLimits).has_value());
}

void sendLogoff(const Process& process) {
  for (HWND window = nullptr;
       (window = FindWindowExW(nullptr, window, nullptr, kSessionWindowTitle)) != nullptr;) {
    DWORD owner = 0;
    GetWindowThreadProcessId(window, &owner);
    if (static_cast<int>(owner) == process.id())
      SendNotifyMessageW(window, WM_ENDSESSION, TRUE, ENDSESSION_LOGOFF);
  }
}

TEST(SessionEnd, StopsARenderAsASignalDoes) {
  const TempFolder folder;
  Process render(mainimageWith({"render", projectFile("samples/dunes.glsl"), "--size", "16x16", "--frames",
                                "100000", "-o", folder / "%d.png"}));
  ASSERT_TRUE(eventually([&] { return fs::exists(folder / "0.png"); }));
  sendLogoff(render);
  EXPECT_EQ(render.wait().status, 128 + SIGTERM);
}

TEST(SessionEnd, StopsAKioskCleanly) {
  const TempFolder folder;
  const ProcessOptions options{
      .environment = {"XDG_RUNTIME_DIR=" + folder.path().string(), "XDG_STATE_HOME=" + folder / "state"}};
  Process kiosk(mainimageWith({"kiosk", projectFile("samples/julia.glsl"), "--size", "64x36"}), options);
  ASSERT_TRUE(eventually([&] {
    return runMainimage({"remote", "status"}, options).out.find("playing") != std::string::npos;
  }));
  sendLogoff(kiosk);
  EXPECT_EQ(kiosk.wait().status, 0);
  EXPECT_THAT(readFile(folder / "state/mainimage/kiosk/log.txt"), testing::HasSubstr("Stopping."));
}

TEST(LocalServer, GrantsRightsToThisUserAlone) {
  const fs::path path = privateSocketPath("test", true);
  EventLoop loop;
  const LocalServer server(loop, path);
  const Handle client(CreateFileW(path.c_str(), READ_CONTROL, 0, nullptr, OPEN_EXISTING, 0, nullptr));
  PACL rights = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  GetSecurityInfo(client.get(), SE_KERNEL_OBJECT, DACL_SECURITY_INFORMATION, nullptr, nullptr, &rights,
                  nullptr, &descriptor);
  ASSERT_TRUE(rights != nullptr && rights->AceCount == 1);
  void* entry = nullptr;
  char* user = nullptr;
  ASSERT_TRUE(GetAce(rights, 0, &entry) &&
              ConvertSidToStringSidA(&static_cast<ACCESS_ALLOWED_ACE*>(entry)->SidStart, &user));
  EXPECT_THAT(path.string(), testing::HasSubstr(std::string("mainimage-") + user + "-test"));
  LocalFree(user);
  LocalFree(descriptor);
}

}  // namespace
}  // namespace mainimage::test
