// The std::filesystem of MinGW's GCC 12 rests on functions of the C library that fail on some paths. The
// linker's
// --wrap option puts these in their place, so that no caller has to know.
#include <dirent.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cwchar>
#include <utility>

#include "compat/os/windows.h"

namespace {

struct FolderStream {
  HANDLE search = nullptr;
  WIN32_FIND_DATAW next{};
  bool hasNext = true;
  _wdirent current{};
};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the linker chooses these names.
extern "C" {

/// A path decodes a std::string with this, and would take UTF-8 for Latin-1. Each call gives one unit of
/// UTF-16, so a character of four bytes is taken in two halves. An invalid byte becomes U+FFFD.
std::size_t __wrap_mbrtowc(wchar_t* unit, const char* bytes, std::size_t count, std::mbstate_t* state) {
  static_assert(sizeof *state >= sizeof(wchar_t));
  auto& pending = *reinterpret_cast<wchar_t*>(state);
  if (pending != 0) {
    *unit = std::exchange(pending, 0);
    return 2;
  }
  const auto first = static_cast<unsigned char>(*bytes);
  const int length = first < 0xC0 ? 1 : std::countl_one(first);
  std::array<wchar_t, 2> units = {first};
  const bool isValid = first < 0x80 || (std::cmp_less_equal(length, count) &&
                                        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, length,
                                                            units.data(), 2) > 0);
  *unit = isValid ? units[0] : L'\uFFFD';
  if (!isValid) return 1;
  pending = units[1];
  return pending != 0 ? 2 : length;
}

/// directory_iterator calls these three, and would fail on a path of 260 characters or more.
_WDIR* __wrap__wopendir(const wchar_t* folder) {
  auto stream = std::make_unique<FolderStream>();
  stream->search = FindFirstFileW((std::filesystem::path(folder) / "*").c_str(), &stream->next);
  stream->hasNext = stream->search != INVALID_HANDLE_VALUE;
  const DWORD error = GetLastError();
  if (*folder != L'\0' && (stream->hasNext || error == ERROR_FILE_NOT_FOUND))  // An empty drive has no ".".
    return reinterpret_cast<_WDIR*>(stream.release());
  FindClose(stream->search);
  errno = error == ERROR_ACCESS_DENIED ? EACCES : ENOENT;
  return nullptr;
}

_wdirent* __wrap__wreaddir(_WDIR* opened) {
  FolderStream& stream = *reinterpret_cast<FolderStream*>(opened);
  if (!stream.hasNext) return nullptr;
  std::ranges::copy(stream.next.cFileName, stream.current.d_name);
  stream.hasNext = FindNextFileW(stream.search, &stream.next) != 0;
  return &stream.current;
}

int __wrap__wclosedir(_WDIR* opened) {
  const std::unique_ptr<FolderStream> stream(reinterpret_cast<FolderStream*>(opened));
  FindClose(stream->search);
  return 0;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
