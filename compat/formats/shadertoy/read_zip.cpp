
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

std::unique_ptr<void, int (*)(unzFile)> openZip(std::string_view bytes) {
  zlib_filefunc64_def stdio;
  fill_fopen64_filefunc(&stdio);
  stdio.zopen64_file = [](void*, const void* name, int) -> void* {
    const auto* memory = static_cast<const std::string_view*>(name);
    return fmemopen(const_cast<char*>(memory->data()), memory->size(), "rb");
  };
  return {unzOpen2_64(&bytes, &stdio), unzClose};
}

// macOS adds a hidden ._NAME beside each file that it packs.
bool isNamedLikeJson(const std::filesystem::path& name) {
  return lowercase(name.extension().string()) == ".json" && !name.filename().string().starts_with('.');
}

/// Unpacks the JSON files, which together may be no larger than the limit for one file.
std::vector<std::string> unpackJsonFiles(std::string_view bytes, const Origin& origin) {
  const auto zip = openZip(bytes);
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
