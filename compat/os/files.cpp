#include "compat/os/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <random>
#include <set>
#include <system_error>

#include "compat/base/diagnostic.h"
#include "compat/base/pattern.h"
#include "compat/os/input_protection.h"
#include "compat/os/libuv.h"
#include "compat/os/paths.h"
#include "compat/os/platform.h"
#include "compat/os/unsaved_files.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

FileDescriptor openFile(const fs::path& path, int flags) {
  return FileDescriptor(fileCall(uv_fs_open, path.string().c_str(), flags, 0666));
}

/// Removes .part files that no writer has locked. A network disk may hide other machines' locks, so a file
/// from another machine or an earlier boot is removed only after a week without changes.
void removeOrphanedParts(const fs::path& folder) {
  static std::mutex mutex;
  static std::set<fs::path> cleanFolders;  // Listing a folder for each frame would take quadratic time.
  if (const std::scoped_lock lock(mutex); !cleanFolders.insert(folder).second) return;

  const auto weekAgo = fs::file_time_type::clock::now() - std::chrono::weeks(1);
  std::error_code ignored;
  for (fs::directory_iterator entry(folder / ".", ignored), end; entry != end; entry.increment(ignored)) {
    const fs::path& path = entry->path();
    if (path.extension() != ".part") continue;
    static const Pattern form(R"(\.mainimage-([0-9a-f]{8})[0-9a-f]{8}\.part\z)");
    const std::string name = path.filename().string();
    const std::optional<Match> match = form.matchAt(name);
    if (!match || !is_regular_file(entry->symlink_status(ignored)) || isProtectedInput(path)) continue;
    if ((*match)[1] != lockDomain() && entry->last_write_time(ignored) > weekAgo) continue;
    const FileDescriptor file = openForWriting(path);
    if (tryLock(file.number()) == 0) fs::remove(path, ignored);
  }
}

fs::path userFolder(UserFolder kind, const char* variable) {
  const fs::path chosen = environmentValue(variable);
  return chosen.has_root_directory() ? chosen / "mainimage" : standardFolder(kind);
}

}  // namespace

std::string readFile(const fs::path& path) {
  protectInput(path);
  return peekFile(path);
}

std::string readStandardInput() {
  protectInput(pathOf(kStandardInput));
  return readAll(kStandardInput, "standard input");
}

std::string peekFile(const fs::path& path) {
  if (const std::string* unsaved = unsavedTextOf(path)) return *unsaved;
  return readAll(openForReading(path).number(), path.string());
}

std::string fileStamp(const fs::path& file) {
  const uv_stat_t status = fileStatus(file);
  return status.st_mode == 0 ? "" : fmt::format("{}@{}", status.st_size, writeTimeOf(status).count());
}

bool isBelow(const fs::path& file, const fs::path& folder) {
  const fs::path relative = file.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

std::string peekFileEdge(const fs::path& path, std::int64_t count) {
  std::error_code error;
  const auto size = static_cast<std::int64_t>(fs::file_size(path, error));
  if (error) return {};
  std::string bytes(std::min(std::abs(count), size), '\0');
  const FileDescriptor file = openForReading(path);
  const std::int64_t offset = count < 0 ? size - std::ssize(bytes) : 0;
  bytes.resize(std::max(readSome(file.number(), std::as_writable_bytes(std::span(bytes)), offset), 0));
  return bytes;
}

PendingFile::PendingFile(const fs::path& target, WriteOptions options)
    : target_(target), path_(target), options_(options) {
  if (!options_.mayReplaceInput) checkNotAnInput(target_);
  std::error_code ignored;
  const fs::file_status status = fs::status(target, ignored);
  if (fs::is_directory(status)) check(UV_EISDIR);
  if (fs::exists(status)) {
    if (!fs::is_regular_file(status)) return;
    target_ = realPath(target);  // This replaces what a link points to, and keeps the link.
  }
  removeOrphanedParts(target_.parent_path());
  // Another process may delete the new file as an orphan before it is locked. Then another name is tried.
  std::random_device random;
  do {
    path_ = target_.parent_path() / fmt::format(".mainimage-{}{:08x}.part", lockDomain(), random());
    file_ = openFile(path_, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL);
    if (file_.number() != UV_EEXIST) check(file_.number());
  } while (file_.number() < 0 || tryLock(file_.number()) == UV_EAGAIN || !fs::exists(path_, ignored));
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  if (path_ != target_) fs::remove(path_, ignored);
}

void PendingFile::write(std::string_view bytes) const {
  FileDescriptor file = openFile(path_, UV_FS_O_WRONLY | UV_FS_O_TRUNC);
  check(file.number());
  check(writeAll(file.number(), std::as_bytes(std::span(bytes))));
  check(fileCall(uv_fs_close, file.release()));  // A network disk may report only now that it is full.
}

void PendingFile::commit() {
  if (path_ == target_) return;
  if (!options_.mayReplaceInput) checkNotAnInput(target_);  // It may have been read meanwhile.
  if (options_.flushesToDisk) check(fileCall(uv_fs_fsync, file_.number()));
  const int result = replaceFile(path_, target_);
  if (result == UV_EBUSY) {
    throw SystemError(
        kFileInUse, fmt::format("Cannot replace {}, because another program has it open.", target_.string()));
  }
  check(result);
  path_ = target_;
  if (options_.flushesToDisk) fileCall(uv_fs_fsync, openForReading(target_.parent_path()).number());
}

void writeFile(const fs::path& path, std::string_view bytes, WriteOptions options) {
  PendingFile file(path, options);
  file.write(bytes);
  file.commit();
}

void* loadFunction(const char* library, const char* name) {
  uv_lib_t loaded;
  void* function = nullptr;
  if (uv_dlopen(library, &loaded) != 0 || uv_dlsym(&loaded, name, &function) != 0) uv_dlclose(&loaded);
  return function;
}

std::string environmentValue(const char* name) {
  std::string value(1, '\0');
  std::size_t size = value.size();
  int result = 0;
  while ((result = uv_os_getenv(name, value.data(), &size)) == UV_ENOBUFS) value.resize(size);
  value.resize(result == 0 ? size : 0);
  return value;
}

fs::path withHomeExpanded(const std::string& path) {
  const fs::path given = path;
  return !given.empty() && *given.begin() == "~" ? homeFolder().concat(path.substr(1)) : given;
}

fs::path cacheFolder() {
  return userFolder(UserFolder::Cache, "XDG_CACHE_HOME");
}

fs::path dataFolder() {
  return userFolder(UserFolder::Data, "XDG_DATA_HOME");
}

fs::path stateFolder() {
  return userFolder(UserFolder::State, "XDG_STATE_HOME");
}

}  // namespace mainimage
