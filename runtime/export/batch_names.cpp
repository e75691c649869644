#include "runtime/export/batch_names.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "compat/base/file_names.h"
#include "compat/base/pattern.h"
#include "compat/model/shader.h"

namespace mainimage {

BatchNames::BatchNames(std::string pattern) : pattern_(std::move(pattern)) {
  if (absl::StrContains(pattern_, "{title}")) return;
  std::filesystem::path path = pattern_;
  if (!path.has_extension() || is_directory(path)) {
    path /= "{title}.png";
  } else {
    path.replace_filename(path.stem().string() + "-{title}" + path.extension().string());
  }
  pattern_ = path.string();
}

std::string BatchNames::next(std::string_view title) {
  const std::string stem = safeFileName(titleForFileNames(title), "shader", NameCharacters::Words);
  std::string name = stem;
  for (int number = 2; isTaken(name); ++number) name = fmt::format("{}-{}", stem, number);
  taken_.insert(name);
  return absl::StrReplaceAll(pattern_, {{"{title}", name}});
}

bool BatchNames::isTaken(const std::string& name) const {
  if (taken_.contains(name)) return true;
  if (std::ranges::all_of(name, absl::ascii_isascii)) return false;  // These are in lower case already.
  const Pattern anyCase("(?i)" + name + R"(\z)");                    // Many file systems ignore case.
  return std::ranges::any_of(taken_,
                             [&](const std::string& each) { return anyCase.matchAt(each).has_value(); });
}

}  // namespace mainimage
