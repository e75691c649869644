#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compat/base/pattern.h"
#include "compat/paste/repair/repair_log.h"

namespace mainimage {

/// Text under repair. It logs each change, and knows which line of the original each of its lines came from.
class PastedText {
 public:
  explicit PastedText(std::string_view original);

  /// `what` is logged wherever the replacement differs, outside comments.
  void replace(const Pattern& pattern, std::string_view what,
               const std::function<std::string(const Match&)>& replacement);
  /// `edit` may change lines, but not their count.
  void editLines(std::string_view what, const std::function<void(std::vector<std::string>&)>& edit);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<Repair>& repairs() const { return repairs_; }
  [[nodiscard]] CodePiece piece(const std::string& file, std::size_t start, std::size_t end) const;
  [[nodiscard]] int originalLineAt(std::size_t offset) const;

 private:
  void setText(std::string text);

  std::string text_;
  std::vector<std::size_t> lineStarts_;
  std::vector<int> originalLines_;
  std::vector<Repair> repairs_;
};

}  // namespace mainimage
