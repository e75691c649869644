#include <fmt/format.h>
#include <uv.h>

#include <shlobj.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <random>
#include <thread>

#include "compat/base/diagnostic.h"
#include "compat/os/files.h"
#include "compat/os/libuv.h"
#include "compat/os/paths.h"
#include "compat/os/platform.h"
#include "compat/os/system.h"
#include "compat/os/temporary_file.h"
#include "compat/os/windows.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr const char* kTemporaryPrefix = ".mainimage-";  // No shader may read a name that starts with a dot.

/// Returns a descriptor, or an error code.
FileDescriptor createFile(const fs::path& path, DWORD access, DWORD sharing, DWORD creation,
                          DWORD flags = 0) {
  const HANDLE file = CreateFileW(path.c_str(), access, sharing, nullptr, creation, flags, nullptr);
  return FileDescriptor(file == INVALID_HANDLE_VALUE ? uv_translate_sys_error(GetLastError())
                                                     : uv_open_osfhandle(file));
}

fs::path knownFolder(const KNOWNFOLDERID& id) {
  wchar_t* text = nullptr;
  fs::path folder = SUCCEEDED(SHGetKnownFolderPath(id, KF_FLAG_DEFAULT, nullptr, &text)) ? text : L"";
  CoTaskMemFree(text);
  return folder;
}

fs::path temporaryFolder() {
  return textFrom([](wchar_t* text, DWORD size) { return GetTempPathW(size, text); });
}

/// Windows keeps a temporary file in memory while there is room.
FileDescriptor createTemporaryFile(DWORD flags) {
  const fs::path folder = temporaryFolder();
  // This removes what killed runs have left. A file that is still in use stays, as it does not share
  // deleting.
  static std::once_flag cleaned;
  std::call_once(cleaned, [&] {
    WIN32_FIND_DATAW entry{};
    const HANDLE search = FindFirstFileW((folder / kTemporaryPrefix).concat("*.tmp").c_str(), &entry);
    for (bool isFound = search != INVALID_HANDLE_VALUE; isFound; isFound = FindNextFileW(search, &entry) != 0)
      DeleteFileW((folder / entry.cFileName).c_str());
    FindClose(search);
  });
  std::random_device random;
  FileDescriptor file =
      createFile(folder / fmt::format("{}{:08x}{:08x}.tmp", kTemporaryPrefix, random(), random()),
                 GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, CREATE_NEW,
                 FILE_ATTRIBUTE_TEMPORARY | flags);
  checkTemporaryFile(file.number());
  return file;
}

/// Unlike MoveFileEx, this replaces a file that is open, if its holders allow deleting. It needs NTFS.
bool renameOverOpenFile(const fs::path& file, const fs::path& target) {
  constexpr auto kFileRenameInfoEx = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
  constexpr DWORD kReplaceWithPosixSemantics = 0x1 | 0x2;
  const std::wstring name = absolutePath(target).native();
  std::vector<std::byte> bytes(sizeof(FILE_RENAME_INFO) + name.size() * sizeof(wchar_t));
  std::memcpy(bytes.data(), &kReplaceWithPosixSemantics, sizeof(DWORD));
  auto* request = reinterpret_cast<FILE_RENAME_INFO*>(bytes.data());
  request->FileNameLength = name.size() * sizeof(wchar_t);
  std::memcpy(bytes.data() + offsetof(FILE_RENAME_INFO, FileName), name.data(), request->FileNameLength);
  const FileDescriptor source = createFile(file, DELETE, kShareAll, OPEN_EXISTING);
  return SetFileInformationByHandle(handleOf(source.number()), kFileRenameInfoEx, request, bytes.size()) != 0;
}

/// Copies `file` into `target`, which is all that a holder may allow. It fails before any change if the disk
/// is full, or if a holder has locked some bytes, or has mapped a file that would shrink.
int overwriteInPlace(const fs::path& file, const fs::path& target) {
  const FileDescriptor source = openForReading(file);
  const FileDescriptor output = createFile(target, GENERIC_READ | GENERIC_WRITE, kShareAll, OPEN_EXISTING);
  if (source.number() < 0 || output.number() < 0) return std::min(source.number(), output.number());
  if (LockFile(handleOf(output.number()), 0, 0, MAXDWORD, MAXLONG) == 0) return UV_EBUSY;
  const std::uint64_t size = fileStatus(source.number()).st_size;
  if (const int error = fileCall(uv_fs_ftruncate, output.number(), size))
    return error == UV_ENOSPC ? error : UV_EBUSY;
  std::vector<std::byte> block(1 << 20);
  while (const int count = readSome(source.number(), block)) {
    if (const int error = count < 0 ? count : writeAll(output.number(), std::span(block).first(count)))
      return error;
  }
  if (const int error = fileCall(uv_fs_fsync, output.number())) return error;
  DeleteFileW(file.c_str());
  return 0;
}

}  // namespace

FileDescriptor memoryFile(std::string_view bytes) {
  FileDescriptor file = createTemporaryFile(FILE_FLAG_DELETE_ON_CLOSE);
  checkTemporaryFile(writeAll(file.number(), std::as_bytes(std::span(bytes))));
  SetFilePointer(handleOf(file.number()), 0, nullptr, FILE_BEGIN);
  return file;
}

// ffmpeg could not open a file that Windows is to delete on closing.
TemporaryFile::TemporaryFile(Storage /*storage*/) : file_(createTemporaryFile(0)) {}

TemporaryFile::~TemporaryFile() {
  const std::wstring name = toWide(path());
  file_ = FileDescriptor();
  DeleteFileW(name.c_str());
}

bool isTemporaryPath(const fs::path& path) {
  return path.filename().string().starts_with(kTemporaryPrefix);
}

std::string pathOf(int descriptor) {
  const HANDLE file = handleOf(descriptor);
  if (GetFileType(file) != FILE_TYPE_DISK) return "";
  const auto finalPath = [&](DWORD flags) {
    return textFrom(
        [&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file, text, size, flags); });
  };
  // Some RAM disks, which are popular for the temporary folder, have no path with a drive letter.
  if (const fs::path opened = finalPath(VOLUME_NAME_NT | FILE_NAME_OPENED); isTemporaryPath(opened))
    return (temporaryFolder() / opened.filename()).string();
  const std::string path = toUtf8(finalPath(VOLUME_NAME_DOS));
  // The C library cannot read the prefix \\?\ that the path has.
  if (path.starts_with(R"(\\?\UNC\)")) return '\\' + path.substr(7);
  return path.empty() ? path : path.substr(4);
}

int tryLock(int descriptor) {
  // A lock blocks reads and writes, so this one covers a byte far past the end of the file.
  if (LockFile(handleOf(descriptor), 0, 1 << 30, 1, 0) != 0) return 0;
  return GetLastError() == ERROR_LOCK_VIOLATION ? UV_EAGAIN : uv_translate_sys_error(GetLastError());
}

const std::string& lockDomain() {
  static const std::string id =
      fmt::format("{:08x}", std::hash<std::string>()(environmentValue("COMPUTERNAME")) & 0xFFFF'FFFF);
  return id;
}

int replaceFile(const fs::path& file, const fs::path& target) {
  // Virus scanners and the search index open each new file for a moment.
  for (std::chrono::milliseconds pause(1); pause.count() < 512; pause *= 2) {
    if (MoveFileExW(file.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) != 0) return 0;
    const DWORD error = GetLastError();
    if (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION)
      return uv_translate_sys_error(error);
    if (renameOverOpenFile(file, target)) return 0;
    std::this_thread::sleep_for(pause);
  }
  return overwriteInPlace(file, target);
}

fs::path standardFolder(UserFolder kind) {
  static const fs::path local = knownFolder(FOLDERID_LocalAppData);
  if (local.empty()) return {};
  return local / "mainimage" /
         (kind == UserFolder::Cache  ? "cache"
          : kind == UserFolder::Data ? "data"
                                     : "state");
}

fs::path homeFolder() {
  return toWide(environmentValue("USERPROFILE"));
}

fs::path defaultSaveFolder() {
  // Explorer starts a program in its own folder, and the Start menu and the Task Scheduler in Windows' own.
  const fs::path current = realPath(".");
  if (current != realPath(moduleFile().parent_path()) &&
      !isBelow(current, realPath(knownFolder(FOLDERID_Windows))))
    return {};
  const fs::path documents = knownFolder(FOLDERID_Documents);
  std::error_code error;
  if (!documents.empty()) fs::create_directory(documents / "mainimage", error);
  return documents.empty() || error ? fs::path() : documents / "mainimage";
}

}  // namespace mainimage
