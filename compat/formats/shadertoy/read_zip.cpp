
#include <fmt/format.h>
#include <minizip/unzip.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <iterator>
#include <memory>

#include "compat/base/limits.h"
#include "compat/base/text.h"
#include "compat/formats/shadertoy/shadertoy.h"

namespace mainimage {
namespace {

[[noreturn]] void refuseZip(const Origin& origin, const std::string& reason) {
  throw InputError("bad-zip", fmt::format("The zip {} {}.", origin.name, reason));
}

struct ZipInMemory {
  std::string_view bytes;
  std::uint64_t position = 0;
};

std::unique_ptr<void, int (*)(unzFile)> openZip(ZipInMemory& memory) {
  zlib_filefunc64_def access = {
      .zopen64_file = [](void* opaque, const void* /*name*/, int /*mode*/) { return opaque; },
      .zread_file = [](void* opaque, void* /*file*/, void* into, uLong size) -> uLong {
        ZipInMemory& zip = *static_cast<ZipInMemory*>(opaque);
        const std::size_t count = zip.bytes.copy(static_cast<char*>(into), size, zip.position);
        zip.position += count;
        return count;
      },
      .ztell64_file = [](void* opaque, void* /*file*/) -> ZPOS64_T {
        return static_cast<ZipInMemory*>(opaque)->position;
      },
      .zseek64_file = [](void* opaque, void* /*file*/, ZPOS64_T offset, int origin) -> long {
        ZipInMemory& zip = *static_cast<ZipInMemory*>(opaque);
        if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += zip.position;
        if (origin == ZLIB_FILEFUNC_SEEK_END) offset += zip.bytes.size();
        if (offset > zip.bytes.size()) return -1;
        zip.position = offset;
        return 0;
      },
      .zclose_file = [](void* /*opaque*/, void* /*file*/) { return 0; },
      .zerror_file = [](void* /*opaque*/, void* /*file*/) { return 0; },
      .opaque = &memory};
  return {unzOpen2_64("", &access), unzClose};
}

// macOS adds a hidden ._NAME beside each file that it packs. A name need not be UTF-8, so it is no path.
bool isNamedLikeJson(std::string_view path) {
  const std::string name = lowercase(std::string(path.substr(path.rfind('/') + 1)));
  return name.ends_with(".json") && !name.starts_with('.');
}

/// Unpacks the JSON files, which together may be no larger than the limit for one file.
std::vector<std::string> unpackJsonFiles(std::string_view bytes, const Origin& origin) {
  ZipInMemory memory{bytes};
  const auto zip = openZip(memory);
  const auto require = [&](bool holds) {
    if (!holds) refuseZip(origin, "is empty, damaged or cut short");
  };
  require(zip != nullptr);
  std::vector<std::string> files;
  std::size_t room = limits::kMaxFileBytes;
  std::size_t count = 0;
  for (int status = unzGoToFirstFile(zip.get()); status != UNZ_END_OF_LIST_OF_FILE;
       status = unzGoToNextFile(zip.get())) {
    unz_file_info64 info;
    std::array<char, 4096> name{};
    require(status == UNZ_OK && unzGetCurrentFileInfo64(zip.get(), &info, name.data(), name.size() - 1,
                                                        nullptr, 0, nullptr, 0) == UNZ_OK);
    if (++count > kMaxZipEntries)
      refuseZip(origin, fmt::format("holds more than the limit of {} files", kMaxZipEntries));
    if (!isNamedLikeJson(name.data())) continue;
    if ((info.flag & 1) != 0) refuseZip(origin, "needs a password. Unpack it first");
    if (info.uncompressed_size > room)
      refuseZip(origin, fmt::format("unpacks to more than the limit of {} MiB", limits::kMaxFileBytes >> 20));
    room -= info.uncompressed_size;

    std::string& file = files.emplace_back(info.uncompressed_size, '\0');
    require(unzOpenCurrentFile(zip.get()) == UNZ_OK &&
            unzReadCurrentFile(zip.get(), file.data(), file.size()) == std::ssize(file) &&
            unzCloseCurrentFile(zip.get()) == UNZ_OK);
  }
  return files;
}

}  // namespace

bool isZip(std::string_view bytes) {
  return bytes.starts_with("PK\3\4") || bytes.starts_with("PK\5\6");
}

Collection readShadertoyZip(std::string_view bytes, const Origin& origin) {
  const std::vector<std::string> files = unpackJsonFiles(bytes, origin);
  if (files.empty()) refuseZip(origin, "holds no .json file. If it holds a shader's code, unpack it first");
  Collection all;
  std::optional<std::size_t> firstValid;
  std::size_t valueCount = 0;
  for (const std::string& file : files) {
    try {
      Collection some = readShadertoyJson(decodeText(file), origin, valueCount);
      firstValid = firstValid.value_or(all.entries.size());
      std::ranges::move(some.entries, std::back_inserter(all.entries));
    } catch (const InputError& error) {
      all.entries.emplace_back([error]() -> Shader { throw InputError(error); });
    }
  }
  all.preferred = firstValid.value_or(0);
  return all;
}

}  // namespace mainimage
