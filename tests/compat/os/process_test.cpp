#include "tests/support/process.h"

#include <gmock/gmock.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <random>

#include "compat/os/child_process.h"
#include "compat/os/event_loop.h"
#include "compat/os/interruption.h"
#include "compat/os/platform.h"
#include "compat/os/system.h"
#include "compat/worker.h"
#include "tests/support/platform.h"

namespace mainimage::test {
namespace {

void sayOn(int descriptor, std::string_view text) {
  checkWritten(writeText(descriptor, text), "a pipe");
}

[[noreturn]] void sleepForever() {
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

/// Starts one of the tasks below, with `streams` as its descriptors from 1 on.
std::unique_ptr<ChildProcess> startTask(const char* task, std::vector<int> streams, Words arguments = {}) {
  const FileDescriptor request = memoryFile(toCbor({task, ownProcessId(), 60, 1 << 30}));
  streams.insert(streams.begin(), request.number());
  arguments.insert(arguments.begin(), {kOwnProgram, std::string(kWorkerArgument)});
  return std::make_unique<ChildProcess>(arguments, streams);
}

}  // namespace

void serveTestTask() {
  IsolatedTasks tasks = workerTasks();
  tasks["echo"] = [](const Json& input) { return input; };
  tasks["reserve"] = [](const Json& bytes) -> Json { return reserveMemory(bytes); };
  tasks["crash"] = [](const Json&) -> Json { return std::raise(SIGSEGV); };
  tasks["throw"] = [](const Json&) -> Json { throw std::runtime_error("no"); };
  tasks["spin"] = [](const Json&) -> Json {
    for (volatile bool goesOn = true; goesOn;) continue;
    return {};
  };
  tasks["arguments"] = [](const Json&) -> Json { return ownCommandLine(); };
  tasks["pipes"] = [](const Json&) -> Json {
    sayOn(3, "a\r\nb\n\x1A");
    std::_Exit(7);
  };
  tasks["listen"] = [](const Json&) -> Json {
    const Interruption interruption([](int signal) { std::_Exit(signal); });
    sayOn(kStandardOutput, "ready\n");
    sleepForever();
  };
  tasks["supervise"] = [](const Json&) -> Json {
    const auto child = startTask("supervised", {kStandardOutput});
    sleepForever();
  };
  tasks["supervised"] = [](const Json& parent) -> Json {
    becomeSupervisedProcess(parent, "test");
    sayOn(kStandardOutput, "ready\n");
    sleepForever();
  };
  serveIsolatedTask(tasks);
}

namespace {

TEST(Isolation, ReturnsTheResultOrNothing) {
  constexpr ResourceLimits kLimits = {std::chrono::seconds(10), 64 << 20};
  for (const std::string& text : {std::string(), std::string(1 << 20, '\xFF')})
    EXPECT_TRUE(runIsolated("echo", text, kLimits) == Json(text));
  for (const char* task : {"crash", "throw"})
    EXPECT_FALSE(runIsolated(task, {}, kLimits).has_value()) << task;
}

TEST(ChildProcess, GetsItsArgumentsAsTheyAre) {
  constexpr std::array kPieces = {"\"", "\\", " ", "\t", "\n", "%PATH%", "^",
                                  "&",  "|",  "'", "海", "😀",  "$a",     "b"};
  std::mt19937 random(1);
  Words arguments(300);
  for (std::string& word : arguments) {
    for (auto count = random() % 7; count > 0; --count) word += kPieces[random() % kPieces.size()];
  }
  PipeEnds output;
  const auto child = startTask("arguments", {output.writeEnd.number()}, arguments);
  output.writeEnd = FileDescriptor();
  const Words received = Json::from_cbor(readAll(output.readEnd.number(), "the reply"));
  EXPECT_EQ(Words(received.begin() + 2, received.end()), arguments);
}

TEST(ChildProcess, WritesBinaryDataToAnExtraDescriptor) {
  PipeEnds extra;
  const auto child = startTask("pipes", {-1, -1, extra.writeEnd.number()});
  extra.writeEnd = FileDescriptor();
  EXPECT_EQ(readAll(extra.readEnd.number(), "the pipe"), "a\r\nb\n\x1A");
  EXPECT_EQ(child->wait().status, 7);
  EXPECT_THROW(ChildProcess({"no-such-program"}, ChildProcess::Pipe::Stdin), SystemError);
}

TEST(ChildProcess, CanBeAskedToStop) {
  const PipeEnds output;
  const auto child = startTask("listen", {output.writeEnd.number()});
  PipeReader reader(output.readEnd.number(), {});
  ASSERT_EQ(reader.readLine(), "ready");
  const auto soon = std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
  EXPECT_THROW((void)PipeReader(output.readEnd.number(), {}, soon).readLine(), Error);
  child->kill(SIGTERM);
  EXPECT_EQ(child->wait().status, SIGTERM);
}

TEST(ChildProcess, DiesWithItsSupervisor) {
  PipeEnds output;
  const auto supervisor = startTask("supervise", {output.writeEnd.number()});
  output.writeEnd = FileDescriptor();
  PipeReader reader(output.readEnd.number(), {}, std::chrono::steady_clock::now() + std::chrono::minutes(2));
  ASSERT_EQ(reader.readLine(), "ready");
  supervisor->kill();
  EXPECT_EQ(reader.readLine(), std::nullopt);  // The pipe ends only when both processes have.
  EXPECT_EQ(supervisor->wait().status, 128 + kKillSignal);
}

TEST(LocalServer, LetsTheLoopSleepWhileNoClientComes) {
  EventLoop loop;
  LocalServer server(loop, privateSocketPath("test-idle", true));
  int wakeUps = 0;
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  for (; std::chrono::steady_clock::now() < end; ++wakeUps) {
    ASSERT_EQ(server.accept(), nullptr);
    loop.wait(std::chrono::milliseconds(50));
  }
  EXPECT_LT(wakeUps, 20);  // Load can only make them fewer.
}

TEST(LocalServer, TalksToThisUser) {
  const std::filesystem::path path = privateSocketPath("test", true);
  EventLoop loop;
  EXPECT_TRUE(Stream(loop, path).hasEnded);
  LocalServer server(loop, path);
  Stream client(loop, path);
  ASSERT_FALSE(client.hasEnded);
  client.write("hello");
  std::unique_ptr<Stream> accepted;
  EXPECT_TRUE(eventually([&] {
    loop.wait(std::chrono::milliseconds(10));
    if (!accepted) accepted = server.accept();
    return accepted && accepted->received == "hello";
  }));
  EXPECT_TRUE(server.isReachable());
}

}  // namespace
}  // namespace mainimage::test
