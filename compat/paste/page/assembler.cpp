#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/glsl/parse/builtins.h"
#include "compat/paste/page/page.h"

namespace mainimage::page {
namespace {

constexpr int kMaxDefinitionDepth = 500;
constexpr std::ptrdiff_t kMaxOverloads = 16;

/// Estimates, without parsing, which names a piece of code uses but does not declare.
std::vector<std::string_view> freeNamesOf(std::string_view code) {
  std::vector<std::string_view> names;
  std::set<std::string_view> locals;
  std::string_view previous;
  for (const std::string_view word : wordsOf(code)) {
    const std::size_t at = word.data() - code.data();
    const std::size_t next = code.find_first_not_of(' ', at + word.size());
    const bool isCall = next != std::string::npos && code[next] == '(';
    const bool followsType =
        glsl::builtinType(previous) &&
        code.find_first_not_of(" \t", previous.data() - code.data() + previous.size()) == at;
    if (followsType && !isCall) locals.insert(word);
    if ((at == 0 || code[at - 1] != '.') && (isCall || !locals.contains(word))) names.push_back(word);
    previous = word;
  }
  return names;
}

}  // namespace

/// Joins a program's own items with the definitions that it lacks. Each name means its latest definition
/// above the program, as it would to a reader, and each definition comes before its first use.
class Page::Assembler {
 public:
  Assembler(const Page& page, const Range& own) : page_(page), own_(own) {}

  Code code;

  void add(std::size_t index, int depth) {
    if (depth > kMaxDefinitionDepth || !added_.insert(index).second) return;
    const Item& item = page_.items_.all[index];
    // A macro's body is resolved where the macro is used, so what it names need not come before it.
    const bool isMacro = item.kind == ItemKind::Directive && !item.names.empty();
    if (isMacro) code.push_back(page_.text_.piece(page_.file_, item.start, item.end));
    for (const std::string_view name : freeNamesOf(page_.uncommentedOf({index, index}))) {
      if (!page_.definitions_.contains(name) || !resolved_.insert(name).second) continue;
      for (const std::size_t definition : definitionsOf(name)) {
        // The program's own items keep their order, unless one from elsewhere needs them sooner.
        const bool isOwn = definition >= own_.first && definition <= own_.last;
        if (isOwn && depth == 0) resolved_.erase(name);
        if (!isOwn || depth > 0) add(definition, depth + 1);
      }
    }
    if (!isMacro) code.push_back(page_.text_.piece(page_.file_, item.start, item.end));
  }

 private:
  [[nodiscard]] std::vector<std::size_t> definitionsOf(std::string_view name) const {
    const std::vector<Item>& items = page_.items_.all;
    const std::vector<std::size_t>& all = page_.definitions_.at(name);
    const auto later = std::ranges::upper_bound(all, own_.last);
    const bool isOwn = later != all.begin() && *std::prev(later) >= own_.first;
    // A definition of a built-in such as step() elsewhere on the page is only an illustration.
    if (!isOwn && glsl::findBuiltin(name) != nullptr) return {};
    const bool isFunction = later != all.end() && items[*later].kind == ItemKind::Function;
    if (!isOwn && isFunction && (later == all.begin() || items[*later].block == items[own_.last].block))
      return {*later};
    if (later == all.begin()) return {};

    const Item& latest = items[*std::prev(later)];
    std::vector<std::size_t> chosen = {*std::prev(later)};
    std::set<std::string_view> signatures = {latest.signature};
    for (auto at = std::prev(later);
         at != all.begin() && later - at < kMaxOverloads && latest.kind == ItemKind::Function;) {
      const Item& other = items[*--at];
      // A function in another block with another number of parameters is probably an earlier version, not an
      // overload.
      const bool isOverload = other.block == latest.block || std::ranges::count(other.signature, ',') ==
                                                                 std::ranges::count(latest.signature, ',');
      if (other.kind == ItemKind::Function && isOverload && signatures.insert(other.signature).second)
        chosen.insert(chosen.begin(), *at);
    }
    return chosen;
  }

  const Page& page_;
  Range own_;
  std::set<std::size_t> added_;
  std::set<std::string_view> resolved_;
};

Code Page::assemble(const Range& own) const {
  Assembler assembler(*this, own);
  for (std::size_t index = own.first; index <= own.last; ++index) {
    const ItemKind kind = items_.all[index].kind;
    if (kind != ItemKind::Other && kind != ItemKind::Script) assembler.add(index, 0);
  }
  return std::move(assembler.code);
}

}  // namespace mainimage::page
