#include "tests/support/process.h"

#include <fcntl.h>

#include <thread>

#include "compat/os/files.h"

namespace mainimage::test {
namespace {

ChildProcess startIn(const TempFolder& folder, const Words& arguments, const ProcessOptions& options) {
  Words words = {"env"};
  words.insert(words.end(), options.environment.begin(), options.environment.end());
  words.insert(words.end(), arguments.begin(), arguments.end());
  const FileDescriptor input(open(folder.write("in", options.input).c_str(), O_RDONLY | O_CLOEXEC));
  const FileDescriptor out = openForWriting(folder.write("out", ""));
  const FileDescriptor err = openForWriting(folder.write("err", ""));
  return {words, {input.number(), out.number(), err.number()}, ChildProcess::Group::Shared};
}

}  // namespace

Process::Process(const Words& arguments, const ProcessOptions& options)
    : process_(startIn(streams_, arguments, options)) {}

Process::~Process() {
  signal(SIGTERM);  // This lets a server clean up.
  process_.waitFor(std::chrono::seconds(5));
}

std::string Process::out() const {
  return readFile(streams_ / "out");
}

std::string Process::err() const {
  return readFile(streams_ / "err");
}

ProcessResult Process::wait() {
  const ChildProcess::Result result = process_.wait();
  return {result.status, out(), err(), static_cast<long>(result.peakMemoryBytes >> 10)};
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
