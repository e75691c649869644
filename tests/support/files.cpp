#include "tests/support/files.h"

#include <cstdlib>

#include "compat/os/files.h"

namespace mainimage::test {

TempFolder::TempFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "mainimage-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
  path_ = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempFolder::write(const std::string& name, std::string_view bytes) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  writeFile(path_ / name, bytes);
  return path_ / name;
}

std::string projectFile(const std::string& name) {
  return std::filesystem::path(MAINIMAGE_ROOT) / name;
}

std::string sharedFile(const std::string& name) {
  return projectFile("../shared/" + name);
}

}  // namespace mainimage::test
