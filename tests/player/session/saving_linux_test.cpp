#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>

#include "player/session/saving.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

/// While it lives, files cannot grow past that size, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit = {bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;

 private:
  rlimit before_{};
  void (*handler_)(int) = std::signal(SIGXFSZ, SIG_IGN);
};

TEST(Recorder, KeepsTheEarlierFramesWhenTheDiskFills) {
  const TempFolder folder;
  Recorder recorder(folder / "a.jsonl");
  recorder.add({.size = {4, 2}});
  recorder.add({.size = {8, 2}});
  {
    const FileSizeLimit limit(file_size(recorder.path()) + 3);
    EXPECT_THROW(recorder.add({.size = {16, 2}}), SystemError);
  }
  EXPECT_EQ(readRecording(recorder.path()).frames.size(), 2);
}

}  // namespace
}  // namespace mainimage::test
