#include "tests/support/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "compat/base/text.h"
#include "compat/os/files.h"
#include "compat/os/paths.h"

namespace mainimage::test {

TempFolder::TempFolder() {
  std::random_device random;
  do {
    path_ = std::filesystem::temp_directory_path() / fmt::format("mainimage-test-{:08x}", random());
  } while (!std::filesystem::create_directory(path_));
  std::filesystem::permissions(path_, std::filesystem::perms::owner_all);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempFolder::write(const std::filesystem::path& name, std::string_view bytes) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  writeFile(path_ / name, bytes);
  return *this / name;
}

bool TempFolder::link(const std::string& name, const std::filesystem::path& target) const {
  std::error_code error;
  std::filesystem::create_symlink(target, path_ / name, error);
  if (error && error != std::errc::function_not_supported) throw std::system_error(error);
  return !error;
}

std::string allowedName(const std::string& name) {
  if (isOrdinaryName(name)) return name;
  std::string allowed = decodeText(name);
  std::ranges::replace_if(
      allowed, [](char c) { return !isOrdinaryName(fmt::format("a{}a", c)); }, '_');
  return allowed;
}

std::string projectFile(const std::string& name) {
  return (std::filesystem::absolute(MAINIMAGE_ROOT) / name).make_preferred().string();
}

std::string sharedFile(const std::string& name) {
  return projectFile("../shared/" + name);
}

}  // namespace mainimage::test
