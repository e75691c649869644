#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace mainimage {

/// The groups are views into the text that was searched.
struct Match {
  std::size_t start = 0;
  std::size_t end = 0;
  std::vector<std::string_view> groups;  // The first is the whole match.

  [[nodiscard]] std::string_view operator[](std::size_t group) const { return groups[group]; }
};

/// A regular expression over UTF-8, in which ^ and $ match at the ends of lines. Threads may share one.
/// It uses RE2, which unlike std::regex takes linear time and constant stack on any text.
class Pattern {
 public:
  explicit Pattern(const std::string& expression);

  [[nodiscard]] bool isIn(std::string_view text) const;
  [[nodiscard]] std::optional<Match> find(std::string_view text, std::size_t from = 0) const;
  /// Finds only a match that starts exactly at `at`.
  [[nodiscard]] std::optional<Match> matchAt(std::string_view text, std::size_t at = 0) const;
  [[nodiscard]] std::vector<Match> findAll(std::string_view text) const;
  [[nodiscard]] std::string replace(std::string_view text,
                                    const std::function<std::string(const Match&)>& replacement) const;
  [[nodiscard]] std::string replace(std::string_view text, const char* replacement) const {
    return replace(text, [=](const Match&) { return replacement; });
  }

 private:
  [[nodiscard]] std::optional<Match> search(std::string_view text, std::size_t from, bool isAnchored) const;

  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace mainimage
