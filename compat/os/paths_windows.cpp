#include <algorithm>

#include "compat/base/file_names.h"
#include "compat/os/libuv.h"
#include "compat/os/paths.h"
#include "compat/os/windows.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

bool isNetworkPath(const fs::path& path) {
  return path.native().size() > 2 && path.native().find_first_not_of(L"/\\") == 2;
}

/// Reads a file's entry in its folder, which follows no link.
std::optional<WIN32_FIND_DATAW> folderEntryOf(const fs::path& path) {
  WIN32_FIND_DATAW entry{};
  const HANDLE search = FindFirstFileW(path.c_str(), &entry);
  if (search == INVALID_HANDLE_VALUE) return std::nullopt;
  FindClose(search);
  return entry;
}

/// The files of OneDrive are reparse points too, but stand for no other name.
bool isLink(const WIN32_FIND_DATAW& entry) {
  return (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
         (entry.dwReserved0 == 0 || IsReparseTagNameSurrogate(entry.dwReserved0));
}

}  // namespace

fs::path absolutePath(const fs::path& path) {
  return textFrom(
      [&](wchar_t* text, DWORD size) { return GetFullPathNameW(path.c_str(), size, text, nullptr); });
}

fs::path realPath(const fs::path& path) {
  const fs::path absolute = absolutePath(path);
  uv_fs_t request;
  const bool exists = uv_fs_realpath(nullptr, &request, absolute.string().c_str(), nullptr) == 0;
  fs::path real = exists ? fs::path(static_cast<const char*>(request.ptr)) : absolute;
  uv_fs_req_cleanup(&request);
  if (exists || absolute.empty()) return real;
  const fs::path parent = absolutePath(absolute / "..");  // This stops at a drive or a share.
  return parent.native().size() < absolute.native().size() && absolute.has_filename()
             ? realPath(parent) / absolute.filename()
             : absolute;
}

fs::path normalPath(const fs::path& path) {
  return isNetworkPath(path) ? absolutePath(path) : path.lexically_normal();
}

bool hasHiddenAttribute(const fs::path& path) {
  const DWORD attributes = GetFileAttributesW(path.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_HIDDEN) != 0;
}

bool isOrdinaryName(std::string_view name) {
  if (name == "." || name == "..") return true;
  const auto isSpecial = [](unsigned char c) {
    return c < ' ' || std::string_view(R"(<>:"/\|?*)").find(c) != std::string_view::npos;
  };
  // Windows drops the dots and spaces at the end of a name.
  return std::ranges::none_of(name, isSpecial) && !name.ends_with('.') && !name.ends_with(' ') &&
         !isWindowsDeviceName(name);
}

std::optional<fs::path> resolveUntrustedPath(const fs::path& folder, const fs::path& path) {
  // Merely asking about a network path would send the user's credentials to that host.
  const bool isOnSameDrive =
      path.is_absolute() && _wcsicmp(path.root_name().c_str(), folder.root_name().c_str()) == 0;
  if (path.has_root_path() && !isOnSameDrive) return std::nullopt;
  const auto isOrdinary = [](const fs::path& part) { return isOrdinaryName(part.string()); };
  if (!std::ranges::all_of(path.relative_path(), isOrdinary)) return std::nullopt;

  // Windows removes ".." by the text alone, before it follows any link.
  const fs::path whole = absolutePath((isOnSameDrive ? folder.root_path() : folder) / path.relative_path());
  fs::path real = folder;
  for (const fs::path& part : whole.lexically_relative(folder)) {
    if (part.empty() || part == "." || part == "..") {
      real = absolutePath(real / part);
      continue;
    }
    const std::optional<WIN32_FIND_DATAW> entry = folderEntryOf(real / part);
    if (entry && (isLink(*entry) || (entry->dwFileAttributes & FILE_ATTRIBUTE_HIDDEN) != 0))
      return std::nullopt;
    real /= entry ? fs::path(entry->cFileName) : part;  // This turns a short name such as GIT~1 into .git.
  }
  return real;
}

}  // namespace mainimage
