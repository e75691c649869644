#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "compat/os/child_process.h"
#include "tests/support/files.h"

namespace mainimage::test {

using Words = std::vector<std::string>;

struct ProcessResult {
  int status = 0;  // 128 plus the signal, if one ended it.
  std::string out;
  std::string err;
  long peakKilobytes = 0;
};

struct ProcessOptions {
  std::string input;
  Words environment;  // As "NAME=value".
  std::filesystem::path folder = ".";
};

/// Sets an environment variable for as long as this object lives.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::string& value);
  ~ScopedVariable();
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  std::string name_;
  std::string before_;
};

/// A program that runs beside the test, and is ended when this object is destroyed.
class Process {
 public:
  explicit Process(const Words& arguments, const ProcessOptions& options = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] int id() const { return process_.id(); }
  void signal(int number) const { process_.kill(number); }
  /// These return what it has printed so far.
  [[nodiscard]] std::string out() const;
  [[nodiscard]] std::string err() const;
  ProcessResult wait();

 private:
  TempFolder streams_;
  mutable ChildProcess process_;
};

/// Returns the command line that runs the built mainimage with these arguments. MAINIMAGE_TEST_PROGRAM
/// names another program to test.
[[nodiscard]] Words mainimageWith(Words arguments);

ProcessResult run(const Words& arguments, const ProcessOptions& options = {});
ProcessResult runMainimage(const Words& arguments, const ProcessOptions& options = {});

[[nodiscard]] bool isInstalled(const std::string& program);

#define SKIP_WITHOUT_PROGRAM(program) \
  if (!mainimage::test::isInstalled(program)) GTEST_SKIP() << (program) << " is not installed"

/// Polls until `holds`. The timeout is long, since it is used up only when a test fails.
[[nodiscard]] bool eventually(const std::function<bool()>& holds,
                              std::chrono::seconds timeout = std::chrono::seconds(60));

/// Serves one of the product's isolated tasks, or one of those in process_test.cpp.
[[noreturn]] void serveTestTask();

}  // namespace mainimage::test
