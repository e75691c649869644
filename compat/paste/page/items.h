// Splits a page into the top-level pieces of code between its prose.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mainimage::page {

enum class ItemKind {
  Directive,
  Declaration,
  Function,
  Entry,  // It is main or mainImage.
  ShaderLab,
  Script,  // The first line of a JavaScript statement.
  Other    // A line that looks like code, but starts none of the above.
};

struct Item {
  ItemKind kind = ItemKind::Other;
  std::size_t start = 0;
  std::size_t end = 0;
  std::vector<std::string_view> names;  // The names that the item defines.
  std::string signature;                // A function's parameter types, each ended by a comma.
  int region = 0;                       // Prose and code fences end a region.
  int block = 0;                        // They also end a block, as do JavaScript and its backticks.
};

struct Items {
  std::vector<Item> all;
  bool hasProse = false;  // Code fences and JavaScript count as prose here.
};

/// The text must have no comments, and must outlive the result. Takes linear time.
[[nodiscard]] Items findItems(std::string_view uncommented);

}  // namespace mainimage::page
