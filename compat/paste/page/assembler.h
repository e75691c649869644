#pragma once

#include "compat/paste/page/page.h"

namespace mainimage::page {

/// Joins a program's own items with the definitions that it lacks. Each name means its latest definition
/// above the program, as it would to a reader, and each definition comes before its first use.
class Page::Assembler {
 public:
  Assembler(const Page& page, const Range& own) : page_(page), own_(own) {}

  [[nodiscard]] Code assemble() &&;

 private:
  void add(std::size_t index, int depth);
  [[nodiscard]] std::vector<std::size_t> definitionsOf(std::string_view name) const;

  const Page& page_;
  Range own_;
  std::set<std::size_t> added_;
  std::set<std::string_view> resolved_;
  Code code_;
};

}  // namespace mainimage::page
