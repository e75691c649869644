#include "compat/os/input_protection.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "compat/base/diagnostic.h"
#include "compat/os/paths.h"
#include "compat/os/platform.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

// The set of input files is global, so that no reader or writer can bypass it by accident. It holds paths
// rather than inode numbers, because those get reused.
struct Inputs {
  std::mutex mutex;
  std::optional<std::map<std::string, std::set<fs::path>>> paths;  // Each is listed under its keysOf().
};

/// A batch has too many inputs to compare each with each output. Another path to an input shares its size,
/// and if it has changed since it was read, usually its name.
std::array<std::string, 3> keysOf(const fs::path& path) {
  std::error_code ignored;
  return {fmt::format("/{}", fs::file_size(path, ignored)), path.filename().string(),
          realPath(path).filename().string()};
}

Inputs& inputs() {
  static Inputs instance;
  return instance;
}

}  // namespace

InputProtection::InputProtection() {
  const std::scoped_lock lock(inputs().mutex);
  inputs().paths.emplace();
}

InputProtection::~InputProtection() {
  const std::scoped_lock lock(inputs().mutex);
  inputs().paths.reset();
}

void protectInput(const fs::path& path) {
  const std::scoped_lock lock(inputs().mutex);
  if (!inputs().paths) return;
  for (const std::string& key : keysOf(path)) (*inputs().paths)[key].insert(path);
}

bool isProtectedInput(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return false;
  const auto isSameFile = [&](const fs::path& input) { return fs::equivalent(input, path, ignored); };
  const std::scoped_lock lock(inputs().mutex);
  return inputs().paths && std::ranges::any_of(keysOf(path), [&](const std::string& key) {
           const auto alike = inputs().paths->find(key);
           return alike != inputs().paths->end() && std::ranges::any_of(alike->second, isSameFile);
         });
}

void checkNotAnInput(const fs::path& output) {
  if (!isProtectedInput(output)) return;
  throw InputError("output-is-input",
                   fmt::format("{} is a file that this command reads, so it was not written. Choose another "
                               "name for the output.",
                               output.string()));
}

void checkStandardOutputIsNotAnInput() {
  checkNotAnInput(realPath(pathOf(kStandardOutput)));
}

}  // namespace mainimage
