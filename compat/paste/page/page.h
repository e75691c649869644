#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compat/formats/common/format.h"
#include "compat/paste/page/items.h"
#include "compat/paste/repair/unwrap.h"

namespace mainimage::page {

/// The programs among the prose of a text. Splitting takes linear time; each is put together only when asked
/// for.
class Page {
 public:
  Page(PastedText text, std::string file);
  Page(const Page&) = delete;  // Its items are views into it.
  Page& operator=(const Page&) = delete;

  [[nodiscard]] const PastedText& text() const { return text_; }
  /// Whether it is one program and nothing else, so that no line of it may be left out.
  [[nodiscard]] bool isBareCode() const;
  [[nodiscard]] bool isAllProse() const { return items_.hasProse && programs_.empty(); }
  [[nodiscard]] bool hasVertexShader() const { return !vertexShaders_.empty(); }
  [[nodiscard]] std::size_t programCount() const { return programs_.size(); }
  /// The first and the last line of a program's own code.
  [[nodiscard]] std::pair<int, int> linesOf(std::size_t program) const;
  /// Whether it writes no colour, or has "..." in place of code.
  [[nodiscard]] bool isOutline(std::size_t program) const;

  /// A program with what it needs from other blocks, and with the vertex shader and the sketch that fit it
  /// best.
  [[nodiscard]] ProgramSource draftOf(std::size_t program) const;
  /// The last p5.js sketch; empty if there is none.
  [[nodiscard]] std::string lastSketch() const {
    return sketches_.empty() ? "" : scriptOf(sketches_.size() - 1);
  }

 private:
  /// Items from `first` to `last`, both included.
  struct Range {
    std::size_t first = 0;
    std::size_t last = 0;
    bool isBody = false;  // Of twigl's geekest mode, which has no main().
  };
  class Assembler;

  void findPrograms();
  void findSketches();
  [[nodiscard]] std::string_view bareOf(const Range& range) const;
  [[nodiscard]] std::string scriptOf(std::size_t sketch) const;

  PastedText text_;
  std::string file_;
  std::string bare_;
  std::string hostNamed_;
  Items items_;
  std::vector<Range> programs_;
  std::vector<Range> vertexShaders_;
  std::vector<Range> sketches_;
  /// The items that define each name, in order.
  std::map<std::string_view, std::vector<std::size_t>> definitions_;
};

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
