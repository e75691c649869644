#include "tests/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>
#include <utility>

#include "compat/os/files.h"

namespace mainimage::test {

Process::Process(const Words& arguments, const ProcessOptions& options) {
  Words words = {"env"};
  words.insert(words.end(), options.environment.begin(), options.environment.end());
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, streams_.write("in", options.input).c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, streams_.write("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 2, streams_.write("err", "").c_str(), O_WRONLY, 0);
  const int error = posix_spawnp(&id_, "env", &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot start " + arguments.at(0));
}

Process::~Process() {
  if (id_ == 0) return;
  // Servers tidy up after SIGTERM.
  signal(SIGTERM);
  if (eventually([&] { return waitpid(id_, nullptr, WNOHANG) != 0; }, std::chrono::seconds(5))) return;
  signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const {
  if (id_ != 0) kill(id_, number);
}

std::string Process::out() const {
  return readFile(streams_ / "out");
}

std::string Process::err() const {
  return readFile(streams_ / "err");
}

ProcessResult Process::wait() {
  int status = 0;
  rusage usage{};
  wait4(std::exchange(id_, 0), &status, 0, &usage);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out(), err(), usage.ru_maxrss};
}

Words mainimageWith(Words arguments) {
  arguments.insert(arguments.begin(), MAINIMAGE_PROGRAM);
  return arguments;
}

ProcessResult run(const Words& arguments, const ProcessOptions& options) {
  return Process(arguments, options).wait();
}

ProcessResult runMainimage(const Words& arguments, const ProcessOptions& options) {
  return run(mainimageWith(arguments), options);
}

bool eventually(const std::function<bool()>& holds, std::chrono::seconds timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

}  // namespace mainimage::test
