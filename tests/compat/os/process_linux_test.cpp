#include <gmock/gmock.h>
#include <pthread.h>
#include <sys/wait.h>

#include <csignal>

#include "compat/os/child_process.h"
#include "compat/os/isolation.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;

constexpr ResourceLimits kSmallLimits = {std::chrono::seconds(2), 64 << 20};

TEST(Isolation, LimitsMemoryAndTime) {
  EXPECT_EQ(runIsolated("reserve", 16 << 20, kSmallLimits), Json(true));
  EXPECT_EQ(runIsolated("reserve", 256 << 20, kSmallLimits), Json(false));
  EXPECT_FALSE(runIsolated("spin", {}, kSmallLimits).has_value());
}

TEST(Isolation, LeavesTheHostAlone) {
  static int forks = 0;
  pthread_atfork([] { ++forks; }, nullptr, nullptr);
  ChildProcess hostsChild({"sh", "-c", "exit 7"}, ChildProcess::Pipe::Stdout);
  siginfo_t ended{};
  ASSERT_EQ(waitid(P_PID, hostsChild.id(), &ended, WEXITED | WNOWAIT), 0);
  EXPECT_EQ(runIsolated("echo", 1, kSmallLimits), Json(1));
  EXPECT_EQ(hostsChild.wait().status, 7);
  EXPECT_EQ(forks, 0);

  EXPECT_EQ(std::signal(SIGCHLD, SIG_IGN), SIG_DFL);
  EXPECT_EQ(runIsolated("echo", 2, kSmallLimits), Json(2));
  EXPECT_FALSE(runIsolated("crash", {}, kSmallLimits).has_value());
  EXPECT_EQ(std::signal(SIGCHLD, SIG_DFL), SIG_IGN);
}

TEST(ChildProcess, ConnectsPipesAndSaysHowItEnded) {
  ChildProcess child({"sh", "-c", "echo out; echo side >&3; echo why >&2; exit 3"},
                     ChildProcess::Pipe::StdoutAndFd3);
  EXPECT_EQ(readAll(child.pipe(), "out"), "out\n");
  EXPECT_EQ(PipeReader(child.extraPipe(), {}).readLine(), "side");
  const ChildProcess::Result result = child.wait();
  EXPECT_EQ(result.status, 3);
  EXPECT_EQ(result.errorText, "why");

  ChildProcess endless({"cat"}, ChildProcess::Pipe::Stdin);
  EXPECT_FALSE(endless.waitFor({}).has_value());
  endless.kill();
  EXPECT_THAT(endless.wait().errorText, HasSubstr("ended by signal 9"));
  EXPECT_THROW(ChildProcess({"no-such-program"}, ChildProcess::Pipe::Stdin), SystemError);
}

}  // namespace
}  // namespace mainimage::test
