#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compat/formats/common/format.h"
#include "compat/paste/repair/unwrap.h"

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

/// Finds the programs in a text that mixes code and prose, in linear time. Each is assembled on demand.
class Page {
 public:
  Page(PastedText text, std::string file);
  Page(const Page&) = delete;  // Its items are views into it.
  Page& operator=(const Page&) = delete;

  [[nodiscard]] const PastedText& text() const { return text_; }
  /// Whether the text is one program and nothing else, so that no line of it may be left out.
  [[nodiscard]] bool isBareCode() const;
  [[nodiscard]] bool isAllProse() const { return items_.hasProse && programs_.empty(); }
  [[nodiscard]] bool hasVertexShader() const { return !vertexShaders_.empty(); }
  [[nodiscard]] std::size_t programCount() const { return programs_.size(); }
  /// The first and the last line of a program's own code.
  [[nodiscard]] std::pair<int, int> linesOf(std::size_t program) const;
  /// Whether the program writes no colour, or has "..." in place of code.
  [[nodiscard]] bool isIncompleteProgram(std::size_t program) const;

  /// Assembles a program with the definitions that it needs from other blocks, and with the vertex shader and
  /// the sketch that fit it best.
  [[nodiscard]] ProgramSource sourceOf(std::size_t program) const;
  /// Returns the last p5.js sketch, or no code if there is none.
  [[nodiscard]] Code lastSketch() const {
    return sketches_.empty() ? Code() : scriptOf(sketches_.size() - 1);
  }

 private:
  /// Items from `first` to `last`, both included.
  struct Range {
    std::size_t first = 0;
    std::size_t last = 0;
    bool isBody = false;  // The code is in twigl's "geekest" mode, which omits main().
  };
  class Assembler;

  [[nodiscard]] Code assemble(const Range& own) const;
  void findPrograms();
  void findSketches();
  [[nodiscard]] std::string_view uncommentedOf(const Range& range) const;
  [[nodiscard]] Code scriptOf(std::size_t sketch) const;

  PastedText text_;
  std::string file_;
  std::string uncommented_;
  std::string hostNamed_;
  Items items_;
  std::vector<Range> programs_;
  std::vector<Range> vertexShaders_;
  std::vector<Range> sketches_;
  /// The items that define each name, in order.
  std::map<std::string_view, std::vector<std::size_t>> definitions_;
};

}  // namespace mainimage::page
