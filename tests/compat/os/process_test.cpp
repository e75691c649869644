#include "tests/support/process.h"

#include <gmock/gmock.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <csignal>

#include "compat/os/child_process.h"
#include "compat/worker.h"

namespace mainimage::test {

void serveTestTask() {
  IsolatedTasks tasks = workerTasks();
  tasks["echo"] = [](const Json& input) { return input; };
  tasks["map"] = [](const Json& bytes) -> Json {
    return mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
  };
  tasks["crash"] = [](const Json&) -> Json { return std::raise(SIGSEGV); };
  tasks["throw"] = [](const Json&) -> Json { throw std::runtime_error("no"); };
  tasks["spin"] = [](const Json&) -> Json {
    for (volatile bool goesOn = true; goesOn;) continue;
    return {};
  };
  serveIsolatedTask(tasks);
}

namespace {

using testing::HasSubstr;

constexpr ResourceLimits kSmallLimits = {std::chrono::seconds(2), 64 << 20};

TEST(Isolation, ReturnsTheResultOrNothing) {
  for (const std::string& text : {std::string(), std::string(1 << 20, '\xFF')})
    EXPECT_TRUE(runIsolated("echo", text, kSmallLimits) == Json(text));
  EXPECT_EQ(runIsolated("map", 16 << 20, kSmallLimits), Json(true));
  EXPECT_EQ(runIsolated("map", 256 << 20, kSmallLimits), Json(false));
  for (const char* task : {"crash", "throw", "spin"})
    EXPECT_FALSE(runIsolated(task, {}, kSmallLimits).has_value()) << task;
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
