// A page, cut into the top-level pieces of code that stand among its prose.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mainimage::page {

enum class ItemKind {
  Directive,
  Declaration,
  Function,
  Entry,  // main or mainImage.
  ShaderLab,
  Script,  // The first line of a JavaScript statement.
  Other    // A line that looks like code, and starts none of the above.
};

struct Item {
  ItemKind kind = ItemKind::Other;
  std::size_t start = 0;
  std::size_t end = 0;
  std::vector<std::string_view> names;  // Those that it defines.
  std::string signature;                // A function's parameter types, each ended by a comma.
  int region = 0;                       // Prose and fences end one.
  int block = 0;                        // So do JavaScript and its backticks.
};

struct Items {
  std::vector<Item> all;
  bool hasProse = false;  // Or fences, or JavaScript.
};

/// `bare` has no comments, and must outlive the result. Takes linear time.
[[nodiscard]] Items findItems(std::string_view bare);

}  // namespace mainimage::page
