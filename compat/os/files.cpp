#include "compat/os/files.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <memory>
#include <random>
#include <system_error>

#include "compat/base/diagnostic.h"
#include "compat/base/limits.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void failToRead(const std::string& name) {
  throw InputError("unreadable",
                   fmt::format("cannot read {}: {}", name, std::generic_category().message(errno)));
}

fs::path xdgFolder(const char* variable, const char* underHome) {
  const fs::path chosen = environmentValue(variable);
  if (chosen.is_absolute()) return chosen / "mainimage";
  const fs::path home = environmentValue("HOME");
  return home.empty() ? home : home / underHome / "mainimage";
}

}  // namespace

std::string readFile(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) failToRead(path.string());
  return readStream(file.get(), path.string());
}

std::string readStream(std::FILE* stream, const std::string& name) {
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), stream)) {
    if (bytes.size() + count > limits::kMaxFileBytes) {
      throw InputError("too-large",
                       fmt::format("{} is over the limit of {} MiB", name, limits::kMaxFileBytes >> 20));
    }
    bytes.append(block.data(), count);
  }
  if (std::ferror(stream) != 0) failToRead(name);
  return bytes;
}

PendingFile::PendingFile(const fs::path& target) : target_(target), path_(target) {
  std::error_code ignored;
  const fs::file_status status = fs::status(target, ignored);
  if (fs::is_directory(status)) fail(EISDIR);
  if (fs::exists(status)) {
    if (!fs::is_regular_file(status)) return;
    target_ = fs::canonical(target);  // Replace what a link points to, and keep the link.
  }
  std::random_device random;
  path_ = target_.parent_path() / fmt::format(".mainimage-{:08x}{:08x}.part", random(), random());
  if (!File(std::fopen(path_.c_str(), "wbxe"))) fail(errno);
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  if (path_ != target_) fs::remove(path_, ignored);
}

void PendingFile::write(std::string_view bytes) const {
  File file(std::fopen(path_.c_str(), "wbe"));
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) fail(errno);
  if (std::fclose(file.release()) != 0) fail(errno);
}

void PendingFile::commit() {
  if (path_ == target_) return;
  std::error_code error;
  const fs::file_status earlier = fs::status(target_, error);
  if (fs::exists(earlier)) fs::permissions(path_, earlier.permissions(), error);
  fs::rename(path_, target_, error);
  if (error) fail(error.value());
  path_ = target_;
}

void PendingFile::fail(int error) const {
  throw SystemError("unwritable", fmt::format("cannot write {}: {}", target_.string(),
                                              std::generic_category().message(error)));
}

void writeFile(const fs::path& path, std::string_view bytes) {
  PendingFile file(path);
  file.write(bytes);
  file.commit();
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
