#include <gmock/gmock.h>

#include <fstream>

#include "compat/base/diagnostic.h"
#include "compat/os/files.h"
#include "compat/os/platform.h"
#include "compat/os/system.h"
#include "compat/os/temporary_file.h"
#include "compat/os/windows.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;

Handle holdOpen(const fs::path& path, DWORD sharing) {
  return Handle(CreateFileW(path.c_str(), GENERIC_READ, sharing, nullptr, OPEN_EXISTING, 0, nullptr));
}

TEST(HeldFile, IsReplaced) {
  const TempFolder folder;
  for (const DWORD sharing : {FILE_SHARE_WRITE | FILE_SHARE_DELETE, FILE_SHARE_WRITE}) {
    const std::string path = folder.write("a", "the old text");
    {
      const Handle editor = holdOpen(path, FILE_SHARE_READ | sharing);
      writeFile(path, "new\n");
      EXPECT_EQ(peekFile(path), "new\n");
    }
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
  }
}

TEST(HeldFile, IsNeverHalfReplacedWhileItIsMapped) {
  const TempFolder folder;
  const std::string path = folder.write("a", "the old text");
  const Handle editor = holdOpen(path, FILE_SHARE_READ | FILE_SHARE_WRITE);
  const Handle mapping(CreateFileMappingW(editor.get(), nullptr, PAGE_READONLY, 0, 0, nullptr));
  try {
    writeFile(path, "new\n");
    EXPECT_EQ(peekFile(path), "new\n");
  } catch (const SystemError& error) {
    EXPECT_THAT(error.what(), testing::HasSubstr("another program has it open"));
    EXPECT_EQ(peekFile(path), "the old text");
  }
}

TEST(HeldFile, StaysWholeWhileSomeBytesAreLocked) {
  const TempFolder folder;
  const std::string path = folder.write("a", "the old text");
  {
    const Handle editor = holdOpen(path, FILE_SHARE_READ | FILE_SHARE_WRITE);
    ASSERT_TRUE(LockFile(editor.get(), 0, 0, 2, 0));
    EXPECT_THROW(writeFile(path, "new\n"), SystemError);
  }
  EXPECT_EQ(peekFile(path), "the old text");
}

TEST(HeldFile, KeepsARenderBesideItIfItIsLocked) {
  const TempFolder folder;
  const std::string path = folder.write("a.png", "old");
  const Handle viewer = holdOpen(path, FILE_SHARE_READ);
  const ProcessResult result =
      runMainimage({"render", projectFile("samples/dunes.glsl"), "--size", "8x8", "-o", path});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, testing::HasSubstr("another program has it open"));
  EXPECT_EQ(peekFile(path), "old");
  EXPECT_THAT(peekFile(folder / "a.new.png"), testing::StartsWith("\x89PNG\r\n\x1A\n"));
}

TEST(TemporaryFiles, OpenInTheCLibraryAndGoWithTheirOwner) {
  fs::path path;
  {
    const EmbeddedFile file("bytes");
    path = file.path();
    std::string text;
    std::ifstream(path) >> text;
    EXPECT_EQ(text, "bytes");
    EXPECT_TRUE(isTemporaryPath(path));
  }
  EXPECT_FALSE(fs::exists(path));
}

TEST(TemporaryFiles, CannotBeRemovedByAnotherRun) {
  const FileDescriptor file = memoryFile("bytes");
  EXPECT_FALSE(DeleteFileW(toWide(pathOf(file.number())).c_str()));
  EXPECT_EQ(peekFile(pathOf(file.number())), "bytes");
}

TEST(UserFolders, AreBelowLocalAppData) {
  const ScopedVariable unset("XDG_STATE_HOME", "");
  EXPECT_EQ(stateFolder(), fs::path(environmentValue("LOCALAPPDATA")) / "mainimage/state");
}

TEST(ShellQuoted, SuitsCmdAndPowerShell) {
  EXPECT_EQ(shellQuoted(R"(C:\a\b-1.glsl)"), R"(C:\a\b-1.glsl)");
  EXPECT_EQ(shellQuoted(R"(C:\my art & more\)"), R"("C:\my art & more\\")");
  EXPECT_EQ(shellQuoted("1,2"), R"("1,2")");
  EXPECT_EQ(shellQuoted("$(calc).glsl"), R"("`$(calc).glsl")");
}

}  // namespace
}  // namespace mainimage::test
