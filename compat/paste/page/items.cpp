#include <algorithm>
#include <set>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/glsl/parse/type.h"
#include "compat/paste/page/page.h"

namespace mainimage::page {
namespace {

constexpr std::size_t kMaxHeadLength = 1000;

bool isFence(std::string_view line) {
  return line.starts_with("```") || line.starts_with("~~~");
}

/// Inside brackets, a line counts as prose only if it cannot be code.
bool isProse(std::string_view line, bool isWithinBrackets) {
  static const Pattern sentence(R"([^\x00-\x7F]|(?:[A-Za-z][a-z']*,? ){4}[A-Za-z])");
  if (line.empty() || line.ends_with(';') || line.ends_with('{') || line.ends_with('}') ||
      line.ends_with('`'))
    return false;
  if (isWithinBrackets) return line.find_first_of(";{}\"#") == std::string::npos && sentence.isIn(line);
  return line.find_first_of("=(){}[];") == std::string::npos || sentence.isIn(line);
}

std::string signatureOf(std::string_view parameters) {
  std::string signature;
  for (std::size_t start = 0, end = 0; start < parameters.size(); start = end + 1) {
    end = std::min(parameters.find(',', start), parameters.size());
    const std::vector<std::string_view> words = wordsOf(parameters.substr(start, end - start));
    if (words.size() >= 2) signature.append(words[words.size() - 2]).push_back(',');
  }
  return signature;
}

class ItemFinder {
 public:
  explicit ItemFinder(std::string_view text) : text_(text) {}

  Items find() && {
    while ((at_ = text_.find_first_not_of(" \t\n\f\v", at_)) != std::string::npos) {
      if (!acceptSeparator() && !acceptDirective() && !acceptShaderLab() && !acceptFunction() &&
          !acceptDeclaration())
        takeLine();
    }
    return std::move(items_);
  }

 private:
  [[nodiscard]] std::string_view headAt(std::size_t at) const { return text_.substr(at, kMaxHeadLength); }
  [[nodiscard]] std::size_t lineEnd(std::size_t at) {
    if (at > lineEnd_ || at < lineEndFrom_)
      lineEnd_ = std::min(text_.find('\n', lineEndFrom_ = at), text_.size());
    return lineEnd_;
  }

  Item& add(ItemKind kind, std::size_t end) {
    Item& item = items_.all.emplace_back(
        Item{.kind = kind, .start = at_, .end = end, .region = region_, .block = block_});
    at_ = end;
    return item;
  }

  void endBlock(bool endsRegion) {
    items_.hasProse = true;
    ++block_;
    if (!endsRegion) return;
    ++region_;
    scriptDepth_ = 0;
  }

  bool acceptSeparator() {
    static const Pattern separator(R"((?:```+|~~~+)(?:[ \t]*[-\w+#]+(?:[ \t]+[\w="'{}.:-]+)*[ \t]*$)?|`)");
    if (text_[at_] != '`' && text_[at_] != '~') return false;
    const std::optional<Match> match = separator.matchAt(headAt(at_));
    if (!match) return false;
    endBlock(match->end > 1);
    at_ += match->end;
    return true;
  }

  bool acceptDirective() {
    static const Pattern directive(
        R"(#[ \t]*(?:define[ \t]+(\w+)|(?:version|ifdef|ifndef|if|elif|else|endif|undef|extension|pragma|include|line|i[A-Z]\w*)\b))"
        R"((?:\\\n|[^\n`])*)");
    const std::optional<Match> match = text_[at_] == '#' ? directive.matchAt(text_, at_) : std::nullopt;
    if (!match) return false;
    Item& item = add((*match)[1] == "mainImage" ? ItemKind::Entry : ItemKind::Directive, match->end);
    if (!(*match)[1].empty()) typeLikeNames_.insert(item.names.emplace_back((*match)[1]));
    return true;
  }

  /// Finds the next place where ShaderLab may end. The result is cached, since many starts may share it.
  std::optional<Match> findBoundary(std::size_t at) {
    static const Pattern boundary(R"re(\bEND(?:CG|HLSL)\b|^\s*Shader\s*"|^```)re");
    if (at < boundaryFrom_ || (boundary_ && at > boundary_->start))
      boundary_ = boundary.find(text_, boundaryFrom_ = at);
    return boundary_;
  }

  bool acceptShaderLab() {
    static const Pattern start(R"re(Shader\s*"[^"\n]*"\s*\{|(CG|HLSL)PROGRAM[ \t]*$)re");
    const std::optional<Match> match = start.matchAt(headAt(at_));
    if (!match) return false;
    // Braces may have been lost, so the END keyword is trusted more than they are.
    const std::optional<Match> next = findBoundary(at_ + match->end);
    const bool isClosed = next && (*next)[0].starts_with("END");
    std::size_t end = isClosed ? next->end : at_ + match->end;
    if (isClosed && (*match)[1].empty()) {
      std::optional<Match> limit = next;
      for (; limit && (*limit)[0].starts_with("END"); limit = findBoundary(limit->end)) end = limit->end;
      const std::size_t close =
          closingBracket(text_.substr(0, limit ? limit->start : text_.size()), at_ + match->end - 1);
      if (close != std::string::npos && close > next->end) end = close + 1;
    }
    add(isClosed ? ItemKind::ShaderLab : ItemKind::Other, end);
    return true;
  }

  [[nodiscard]] std::optional<Match> functionAt(std::size_t at) const {
    static const Pattern function(
        R"((?:(?:const|highp|mediump|lowp)\s+)*(\w+)(?:\[\d*\])?\s+(\w+)\s*\(([^(){};]*)\)\s*(?::\s*\w+\s*|#e[^{};]*)?\{)");
    std::optional<Match> match = function.matchAt(headAt(at));
    const bool isKeyword =
        match && countWord("else function async get set static if for while switch do", (*match)[1]) +
                         countWord("if for while switch function", (*match)[2]) >
                     0;
    return isKeyword ? std::nullopt : match;
  }

  bool acceptFunction() {
    const std::optional<Match> match = functionAt(at_);
    if (!match) return false;
    const bool isEntry = (*match)[1] == "void" && ((*match)[2] == "main" || (*match)[2] == "mainImage");
    Item& item = add(isEntry ? ItemKind::Entry : ItemKind::Function, endOfCode(at_ + match->end - 1, '}'));
    item.names = {(*match)[2]};
    item.signature = signatureOf((*match)[3]);
    return true;
  }

  bool acceptDeclaration() {
    static const Pattern declaration(
        R"(precision\s+\w+\s+\w+\s*;|(?:layout\s*\([^)]*\)\s*)?(?:(struct|uniform)\s+(\w+)\s*\{|)"
        R"(((?:(?:uniform|varying|attribute|const|in|out|flat|smooth|highp|mediump|lowp)[ \t]+)*))"
        R"((\w+)(?:\[\w*\])?[ \t]+(\w+)\s*([\[=,;(])))");
    const std::optional<Match> found = declaration.matchAt(headAt(at_));
    if (!found) return false;
    const Match& match = *found;
    const bool isTyped = match[4].empty() || match[4] == "void" || glsl::builtinType(match[4]) ||
                         typeLikeNames_.contains(match[4]);
    if (!isTyped && !match[3].starts_with("uniform")) return false;
    const std::size_t start = at_;
    const std::size_t end = endOfCode(at_, ';');
    Item& item = add(text_[end - 1] == ';' ? ItemKind::Declaration : ItemKind::Other, end);
    if (match[1] == "struct") typeLikeNames_.insert(item.names.emplace_back(match[2]));
    // A prototype defines nothing, and a struct's members are not names of the program.
    if (item.kind == ItemKind::Declaration && match[6] != "(" && match[1] != "struct")
      addDeclaredNames(item, text_.substr(start, end - start));
    return true;
  }

  static void addDeclaredNames(Item& item, std::string_view text) {
    static const Pattern piece(R"((\w+)\s*(?:\[[^\]]*\]\s*)?([=,;])|[(),;])");
    int depth = 0;
    bool isInValue = false;
    for (const Match& match : piece.findAll(text)) {
      const char last = match[0].back();
      depth += last == '(' ? 1 : last == ')' ? -1 : 0;
      if (depth > 0) continue;
      if (!isInValue && !match[1].empty()) item.names.push_back(match[1]);
      if (last != ')') isInValue = last == '=';
    }
  }

  /// Returns the offset past the first `last` outside braces. If prose or another function comes first, the
  /// code was cut off, and ends before that.
  std::size_t endOfCode(std::size_t from, char last) {
    int depth = 0;
    std::size_t reached = from + 1;
    for (std::size_t at = from; at < text_.size() && text_[at] != '`'; ++at) {
      const char c = text_[at];
      depth += c == '{' ? 1 : c == '}' ? -1 : 0;
      if (c == last && depth <= 0) return at + 1;
      if (c != '\n' && c != ' ') reached = at + 1;
      if (c != '\n') continue;
      const std::string_view line = trim(text_.substr(at + 1, lineEnd(at + 1) - at - 1));
      if (line.empty()) continue;
      if (isFence(line) || isProse(line, true)) break;
      const std::optional<Match> function = functionAt(line.data() - text_.data());
      if (function && ((*function)[1] == "void" || glsl::builtinType((*function)[1]))) break;
    }
    return reached;
  }

  /// Consumes the line, or the part of it before code starts.
  void takeLine() {
    static const Pattern script(
        R"((?:export\s+)?(?:(?:async\s+)?function\b|(?:let|var|class)\s+[\w$]+\s*(?:[=;,{]|extends|$)|const\s+[\w$]+\s*=|new\s+p5\b))");
    static const Pattern codeStart(
        R"re([=(,:]\s*(?:/\*\w+\*/\s*|glsl)?()`|()(?:void\s+main(?:Image)?\s*\([^()]*\)\s*(?:\{|$)|precision\s+\w+p\s+float\s*;|#version\s+\d|#ifdef\s+GL_ES|\bShader\s*"[^"]*"\s*(?:\{|$)))re");
    std::size_t end = lineEnd(at_);
    if (const auto code = codeStart.find(text_.substr(at_, end - at_), 1))
      end = ((*code)[1].data() != nullptr ? (*code)[1] : (*code)[2]).data() - text_.data();
    const std::string_view line = trim(text_.substr(at_, end - at_));
    const bool isScript = script.matchAt(line).has_value();
    if (!isScript && isProse(line, scriptDepth_ > 0)) {
      endBlock(true);
      at_ = end;
      return;
    }
    if (isScript) endBlock(false);
    if (isScript || scriptDepth_ > 0) {
      for (const char c : line)
        scriptDepth_ += c == '{' || c == '[' || c == '(' ? 1 : c == '}' || c == ']' || c == ')' ? -1 : 0;
      scriptDepth_ = std::max(scriptDepth_, 0);
    }
    // A macro that is used outside any function defines something, so it stays in its program.
    const std::vector<std::string_view> words = wordsOf(line.substr(0, kMaxHeadLength));
    const bool usesMacro = !words.empty() && line.starts_with(words[0]) && typeLikeNames_.contains(words[0]);
    add(isScript ? ItemKind::Script : usesMacro ? ItemKind::Declaration : ItemKind::Other, end);
  }

  std::string_view text_;
  std::size_t at_ = 0;
  // The last result of lineEnd() is cached, since one line may hold many items.
  std::size_t lineEndFrom_ = 1;
  std::size_t lineEnd_ = 0;
  std::size_t boundaryFrom_ = std::string_view::npos;
  std::optional<Match> boundary_;
  Items items_;
  int region_ = 0;
  int block_ = 0;
  int scriptDepth_ = 0;
  std::set<std::string_view> typeLikeNames_;  // These are the structs and macros.
};

}  // namespace

Items findItems(std::string_view uncommented) {
  return ItemFinder(uncommented).find();
}

}  // namespace mainimage::page
