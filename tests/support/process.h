#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <string>
#include <vector>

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
};

/// A program that runs beside the test, and is ended when this goes.
class Process {
 public:
  explicit Process(const Words& arguments, const ProcessOptions& options = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] pid_t id() const { return id_; }
  void signal(int number) const;
  /// What it has printed so far.
  [[nodiscard]] std::string out() const;
  [[nodiscard]] std::string err() const;
  ProcessResult wait();

 private:
  TempFolder streams_;
  pid_t id_ = 0;
};

/// The command line that runs the built mainimage with these arguments.
[[nodiscard]] Words mainimageWith(Words arguments);

ProcessResult run(const Words& arguments, const ProcessOptions& options = {});
ProcessResult runMainimage(const Words& arguments, const ProcessOptions& options = {});

/// Polls until `holds`. The patience is long, since it is spent only when a test fails.
[[nodiscard]] bool eventually(const std::function<bool()>& holds,
                              std::chrono::seconds timeout = std::chrono::seconds(60));

}  // namespace mainimage::test
