#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "compat/os/file_descriptor.h"

namespace mainimage {

/// Reads an input, which this program then refuses to overwrite. Throws InputError if the file is unreadable
/// or past limits::kMaxFileBytes.
[[nodiscard]] std::string readFile(const std::filesystem::path& path);
[[nodiscard]] std::string readStandardInput();

/// Reads a file that is not an input: one of our own, or one that is opened only to see what it is.
[[nodiscard]] std::string peekFile(const std::filesystem::path& path);

/// Returns up to `count` bytes from the start of a regular file, or from its end if `count` is negative.
/// Returns an empty string if the file is not regular or cannot be read.
[[nodiscard]] std::string peekFileEdge(const std::filesystem::path& path, std::int64_t count);

/// Returns a file's size and time of change as text, or an empty string if it does not exist.
[[nodiscard]] std::string fileStamp(const std::filesystem::path& file);

/// Returns whether `file` is `folder` or lies below it. It compares only the paths, and follows no link.
[[nodiscard]] bool isBelow(const std::filesystem::path& file, const std::filesystem::path& folder);

/// PendingFile::commit() throws this id if another program has locked the target, as Windows allows.
constexpr const char* kFileInUse = "file-in-use";

struct WriteOptions {
  bool mayReplaceInput = false;  // This allows deliberately overwriting a file that was read earlier.
  bool flushesToDisk = false;    // A power cut then leaves either the old file or the new one.
};

/// A file that replaces `target` only once it is complete, so that a failure loses nothing. A target that is
/// a device or a pipe is written directly. Throws SystemError, or InputError if the target is an input.
/// The first one in each folder removes the unfinished files that killed runs left there.
class PendingFile {
 public:
  explicit PendingFile(const std::filesystem::path& target, WriteOptions options = {});
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  /// Returns where to write: a hidden file beside the target, which exists from the start.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Replaces the contents.
  void write(std::string_view bytes) const;
  void commit();

 private:
  void check(int result) const { checkWritten(result, target_.string()); }

  std::filesystem::path target_;
  std::filesystem::path path_;
  WriteOptions options_;
  FileDescriptor file_;  // Its lock tells other processes that the file is in use.
};

/// Writes through a PendingFile.
void writeFile(const std::filesystem::path& path, std::string_view bytes, WriteOptions options = {});

/// Loads a shared library permanently and looks up a function. Returns null if either is missing.
[[nodiscard]] void* loadFunction(const char* library, const char* name);

/// Returns an empty string for a variable that is not set.
[[nodiscard]] std::string environmentValue(const char* name);

/// Replaces a leading "~" with the home folder.
[[nodiscard]] std::filesystem::path withHomeExpanded(const std::string& path);

/// These return our own folders, which may not exist yet. They are empty if the user has no home.
[[nodiscard]] std::filesystem::path cacheFolder();
[[nodiscard]] std::filesystem::path dataFolder();
[[nodiscard]] std::filesystem::path stateFolder();

}  // namespace mainimage
