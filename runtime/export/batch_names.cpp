#include "runtime/export/batch_names.h"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <filesystem>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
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
  // File systems allow 255 bytes, and a letter may take four.
  constexpr std::size_t kMaxLength = 48;
  static const Pattern word(R"([\pL\pM\pN]+)");
  const std::string text = printable(titleForFileNames(title), kMaxLength);
  std::vector<std::string> words;
  for (const Match& match : word.findAll(text)) words.emplace_back(match[0]);
  const std::string stem = words.empty() ? "shader" : absl::StrJoin(words, "-");
  std::string name = stem;
  for (int number = 2; !taken_.insert(name).second; ++number) name = fmt::format("{}-{}", stem, number);
  return absl::StrReplaceAll(pattern_, {{"{title}", name}});
}

}  // namespace mainimage
