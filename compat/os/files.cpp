#include "compat/os/files.h"

#include <fmt/format.h>

#include <cstdlib>
#include <random>
#include <system_error>

#include "compat/base/diagnostic.h"
#include "compat/os/libuv.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

FileDescriptor openFile(const fs::path& path, int flags) {
  return FileDescriptor(fileCall(uv_fs_open, path.string().c_str(), flags, 0666));
}

fs::path xdgFolder(const char* variable, const char* underHome) {
  const fs::path chosen = environmentValue(variable);
  if (chosen.is_absolute()) return chosen / "mainimage";
  const fs::path home = environmentValue("HOME");
  return home.empty() ? home : home / underHome / "mainimage";
}

}  // namespace

std::string readFile(const fs::path& path) {
  return readAll(openFile(path, UV_FS_O_RDONLY).number(), path.string());
}

PendingFile::PendingFile(const fs::path& target) : target_(target), path_(target) {
  std::error_code ignored;
  const fs::file_status status = fs::status(target, ignored);
  if (fs::is_directory(status)) check(UV_EISDIR);
  if (fs::exists(status)) {
    if (!fs::is_regular_file(status)) return;
    target_ = fs::canonical(target);  // This replaces what a link points to, and keeps the link.
  }
  std::random_device random;
  path_ = target_.parent_path() / fmt::format(".mainimage-{:08x}{:08x}.part", random(), random());
  check(openFile(path_, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL).number());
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

void PendingFile::commit(Flush flush) {
  if (path_ == target_) return;
  if (flush == Flush::ToDisk) check(fileCall(uv_fs_fsync, openFile(path_, UV_FS_O_WRONLY).number()));
  std::error_code ignored;
  const fs::file_status earlier = fs::status(target_, ignored);
  if (fs::exists(earlier)) fs::permissions(path_, earlier.permissions(), ignored);
  check(fileCall(uv_fs_rename, path_.string().c_str(), target_.string().c_str()));
  path_ = target_;
  if (flush == Flush::ToDisk) fileCall(uv_fs_fsync, openFile(target_.parent_path(), UV_FS_O_RDONLY).number());
}

void writeFile(const fs::path& path, std::string_view bytes, PendingFile::Flush flush) {
  PendingFile file(path);
  file.write(bytes);
  file.commit(flush);
}

void* loadFunction(const char* library, const char* name) {
  uv_lib_t loaded;
  void* function = nullptr;
  if (uv_dlopen(library, &loaded) != 0 || uv_dlsym(&loaded, name, &function) != 0) uv_dlclose(&loaded);
  return function;
}

std::string environmentValue(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

fs::path cacheFolder() {
  return xdgFolder("XDG_CACHE_HOME", ".cache");
}

fs::path dataFolder() {
  return xdgFolder("XDG_DATA_HOME", ".local/share");
}

fs::path stateFolder() {
  return xdgFolder("XDG_STATE_HOME", ".local/state");
}

}  // namespace mainimage
