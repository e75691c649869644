#include "compat/paste/page/page.h"

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/formats/formats.h"

namespace mainimage::page {
namespace {

// This many sketches and vertex shaders are considered on either side of a program.
constexpr std::ptrdiff_t kNearestCandidates = 8;

std::set<std::string_view> capturesOf(const Pattern& pattern, std::string_view text) {
  std::set<std::string_view> names;
  for (const Match& match : pattern.findAll(text)) names.insert(match[1]);
  return names;
}

int countAmong(const std::set<std::string_view>& names, std::string_view text) {
  return static_cast<int>(
      std::ranges::count_if(names, [&](std::string_view name) { return countWord(text, name) > 0; }));
}

/// Returns the index of the best-scoring range near `own`, preferring the nearest, or nullopt if all score
/// below 0.
template <typename Range>
std::optional<std::size_t> bestNear(const std::vector<Range>& ranges, const Range& own, const auto& score) {
  const std::ptrdiff_t middle =
      std::ranges::upper_bound(ranges, own.first, {}, &Range::first) - ranges.begin();
  std::optional<std::size_t> best;
  std::pair<int, std::ptrdiff_t> bestRank;
  for (auto i = std::max<std::ptrdiff_t>(middle - kNearestCandidates, 0);
       i < std::min(middle + kNearestCandidates, std::ssize(ranges)); ++i) {
    const auto distance = static_cast<std::ptrdiff_t>(
        i < middle ? own.first - std::min(ranges[i].last, own.first) : ranges[i].first - own.last);
    const std::pair rank(score(ranges[i]), -distance);
    if (rank.first < 0 || (best && rank <= bestRank)) continue;
    best = i;
    bestRank = rank;
  }
  return best;
}

/// Returns the last item of a program. Functions may follow the entry point, up to the end of its block. If a
/// statement, a second entry point or a redefinition follows, the program ends at its entry point.
std::size_t findProgramEnd(const std::vector<Item>& items, std::size_t first, std::size_t entry) {
  std::set<std::pair<std::string_view, std::string_view>> defined;
  std::size_t index = first;
  for (; index < items.size() && items[index].block == items[entry].block; ++index) {
    const Item& item = items[index];
    const bool isNew = item.names.empty() || defined.emplace(item.names[0], item.signature).second;
    if (index > entry && (!isNew || item.kind >= ItemKind::Entry)) return entry;
  }
  return index - 1;
}

}  // namespace

Page::Page(PastedText text, std::string file)
    : text_(std::move(text)),
      file_(std::move(file)),
      uncommented_(withoutComments(text_.text())),
      hostNamed_(hostNamedIn(text_.text())),
      items_(findItems(uncommented_)) {
  findPrograms();
  findSketches();
}

void Page::findPrograms() {
  static const Pattern condition(R"(#\s*(?:(if)|endif))");
  static const Pattern geekest(R"((?s)\bFC\b.*\bo(\.\w+)?\s*[-+*/]?=|\bo(\.\w+)?\s*[-+*/]?=.*\bFC\b)");
  static const Pattern vertexOnly(R"(\A(layout|attribute|in|out)\b)");
  const std::vector<Item>& items = items_.all;
  Range range;
  int conditions = 0;
  bool hasEntry = false;
  std::vector<bool> isOfVertexShader(items.size());
  for (std::size_t index = 0; index < items.size(); ++index) {
    const Item& item = items[index];
    range.last = index;
    if (const auto match = condition.matchAt(uncommented_, item.start))
      conditions += (*match)[1].empty() ? -1 : 1;
    hasEntry |= item.kind == ItemKind::Entry;
    const bool endsBlock = index + 1 == items.size() || items[index + 1].block != item.block;
    // Code that was ported from Shadertoy often has a main() right after its mainImage.
    const bool isWrapped = !endsBlock && hasEntry &&
                           item.names == std::vector<std::string_view>{"mainImage"} &&
                           items[index + 1].kind == ItemKind::Entry && items[index + 1].names[0] == "main";
    if (item.kind == ItemKind::ShaderLab) {
      programs_.push_back({index, index});
    } else if (hasEntry && ((conditions <= 0 && !isWrapped) || endsBlock)) {
      const bool isVertex = countWord(uncommentedOf(range), "gl_Position") > 0;
      range.last = findProgramEnd(items, range.first, index);
      (isVertex ? vertexShaders_ : programs_).push_back(range);
      std::fill_n(isOfVertexShader.begin() + range.first, index + 1 - range.first, isVertex);
    } else if (!endsBlock) {
      continue;
    } else if (geekest.isIn(uncommentedOf(range))) {
      programs_.push_back({range.first, range.last, true});
    }
    range = {index + 1};
    conditions = 0;
    hasEntry = false;
  }
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (items[index].kind == ItemKind::Entry && items[index].names[0] == "main") continue;
    if (isOfVertexShader[index] && vertexOnly.isIn(uncommentedOf({index, index}))) continue;
    for (const std::string_view name : items[index].names) definitions_[name].push_back(index);
  }
}

void Page::findSketches() {
  static const Pattern usesShader(
      R"(\b(setUniform|loadShader|createFilterShader|p5\.Shader|createCanvas)\s*\()");
  // Other libraries have a setUniform too.
  static const Pattern isOfP5(R"(\b(createCanvas|loadShader|frameCount|millis|function\s+draw|p5)\b)");
  if (!isOfP5.isIn(uncommented_)) return;
  const std::vector<Item>& items = items_.all;
  for (std::size_t first = 0, last = 0; first < items.size(); first = ++last) {
    if (items[first].kind != ItemKind::Script) continue;
    while (last + 1 < items.size() && items[last + 1].region == items[first].region) ++last;
    if (usesShader.isIn(uncommentedOf({first, last}))) sketches_.push_back({first, last});
  }
}

std::string_view Page::uncommentedOf(const Range& range) const {
  const std::size_t start = items_.all[range.first].start;
  return std::string_view(uncommented_).substr(start, items_.all[range.last].end - start);
}

/// A page may split a p5.js sketch over several code blocks, so earlier blocks are prepended until setup()
/// is found, and later ones are appended until the shader is used. Later definitions replace earlier ones, as
/// in JavaScript.
Code Page::scriptOf(std::size_t sketch) const {
  static const Pattern drawsWithShader(R"(\b(shader|filter)\s*\()");
  // Comments stay, since only a JavaScript lexer can tell one from a URL in a string.
  const auto originalOf = [&](const Range& range) {
    return text_.piece(file_, items_.all[range.first].start, items_.all[range.last].end);
  };
  Code script = {originalOf(sketches_[sketch])};
  for (std::size_t later = sketch + 1; later < sketches_.size() && later <= sketch + kNearestCandidates;
       ++later) {
    const CodePiece piece = originalOf(sketches_[later]);
    if (countWord(piece.text, "setup") > 0 || drawsWithShader.isIn(textOf(script))) break;
    script.push_back(piece);
  }
  for (int back = 0; back < kNearestCandidates && sketch > 0 && countWord(script.front().text, "setup") == 0;
       ++back)
    script.insert(script.begin(), originalOf(sketches_[--sketch]));
  return script;
}

bool Page::isBareCode() const {
  return !items_.hasProse && programs_.size() <= 1 && vertexShaders_.empty();
}

std::pair<int, int> Page::linesOf(std::size_t program) const {
  const Range& range = programs_[program];
  return {text_.originalLineAt(items_.all[range.first].start),
          text_.originalLineAt(items_.all[range.last].end - 1)};
}

bool Page::isIncompleteProgram(std::size_t program) const {
  static const Pattern writes(R"(=|\)\s*;|#\s*define\s+mainImage)");
  static const Pattern output(
      R"(\bgl_Frag(Color|Data)\b|\bout\s|\bo[01]?\b|(?i:frag_?color|out_?color)|mainImage|PROGRAM\b)");
  const std::string_view code = uncommentedOf(programs_[program]);
  return code.find("...") != std::string::npos || !writes.isIn(code) || !output.isIn(code);
}

ProgramSource Page::sourceOf(std::size_t program) const {
  static const Pattern varying(R"(\b(?:varying|in)\s+(?:\w+\s+)?\w+\s+(\w+)\s*;)");
  static const Pattern uniformSet(R"(setUniform\s*\(\s*["'`](\w+))");
  const Range& own = programs_[program];
  ProgramSource source{.hostNamed = hostNamed_};
  if (own.isBody || items_.all[own.first].kind == ItemKind::ShaderLab) {
    source.fragment = {text_.piece(file_, items_.all[own.first].start, items_.all[own.last].end)};
    return source;
  }
  source.fragment = assemble(own);
  const std::string code = withoutComments(textOf(source.fragment));
  if (!definesMain(code)) return source;
  // ISF declares its inputs in the comment above the code.
  static const Pattern isfHeader(R"re(/\*+\s*\{(?:[^*]|\*+[^*/])*"(?:ISFVSN|INPUTS)"(?s:.*?)\*/)re");
  const std::size_t gap = own.first == 0 ? 0 : items_.all[own.first - 1].end;
  if (const auto header =
          isfHeader.find(std::string_view(text_.text()).substr(0, items_.all[own.first].start), gap))
    source.fragment.insert(source.fragment.begin(), text_.piece(file_, header->start, header->end));

  const auto sketch = bestNear(sketches_, own, [&](const Range& range) {
    const std::set<std::string_view> names = capturesOf(uniformSet, uncommentedOf(range));
    constexpr int kBase = 1000;
    const int known = countAmong(names, code);
    return kBase + 4 * known - (static_cast<int>(names.size()) - known) +
           countWord(uncommentedOf(range), "draw");
  });
  if (sketch) source.sketch = scriptOf(*sketch);
  const std::set<std::string_view> varyings = capturesOf(varying, code);
  if ((varyings.empty() && !sketch) || varyings.contains("surfacePosition")) return source;
  const auto vertex = bestNear(vertexShaders_, own, [&](const Range& range) {
    return countAmong(varyings, uncommentedOf(range)) - static_cast<int>(varyings.size());
  });
  if (vertex) source.vertex = assemble(vertexShaders_[*vertex]);
  return source;
}

}  // namespace mainimage::page
