#include "tests/support/process.h"

#include <thread>

#include "compat/base/diagnostic.h"
#include "compat/os/files.h"
#include "tests/support/platform.h"

namespace mainimage::test {
namespace {

ChildProcess startIn(const TempFolder& folder, const Words& arguments, const ProcessOptions& options) {
  const FileDescriptor input = openInput(folder.write("in", options.input));
  const FileDescriptor out = openForWriting(folder.write("out", ""));
  const FileDescriptor err = openForWriting(folder.write("err", ""));
  return startProgram(arguments, options, {input.number(), out.number(), err.number()});
}

}  // namespace

ScopedVariable::ScopedVariable(std::string name, const std::string& value)
    : name_(std::move(name)), before_(environmentValue(name_.c_str())) {
  setVariable(name_, value);
}

ScopedVariable::~ScopedVariable() {
  setVariable(name_, before_);
}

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
  const std::string other = environmentValue("MAINIMAGE_TEST_PROGRAM");
  arguments.insert(arguments.begin(),
                   std::filesystem::absolute(other.empty() ? MAINIMAGE_PROGRAM : other).string());
  return arguments;
}

ProcessResult run(const Words& arguments, const ProcessOptions& options) {
  return Process(arguments, options).wait();
}

ProcessResult runMainimage(const Words& arguments, const ProcessOptions& options) {
  return run(mainimageWith(arguments), options);
}

bool isInstalled(const std::string& program) try {
  ChildProcess({program, "--version"}, {-1, -1, -1}).wait();
  return true;
} catch (const SystemError&) {
  return false;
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
