#include "player/editor/text/symbols.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "compat/base/text.h"
#include "player/editor/text/glsl_words.h"
#include "player/editor/text/text_commands.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxSignatureLength = 160;
constexpr std::size_t kMaxCompletions = 50;

/// A symbol whose texts are not copied yet, since a long file has thousands.
struct Declaration {
  const TextBuffer* buffer = nullptr;
  SymbolKind kind = SymbolKind::Variable;
  TextRange type;
  TextRange name;

  [[nodiscard]] std::string_view nameText() const { return buffer->textOf(name); }

  [[nodiscard]] CodeSymbol symbol() const {
    std::string_view rest =
        buffer->textOf({name.begin, buffer->text().size()}).substr(0, kMaxSignatureLength);
    rest = kind == SymbolKind::Function ? rest.substr(0, std::min(rest.find(')'), rest.size() - 1) + 1)
           : kind == SymbolKind::Macro  ? rest.substr(0, std::min(rest.find('\n'), rest.find("//")))
                                        : nameText();
    std::string signature = std::string(buffer->textOf(type)) + ' ' + std::string(rest);
    std::ranges::replace(signature, '\n', ' ');
    absl::RemoveExtraAsciiWhitespace(&signature);
    return {std::string(nameText()), kind, signature, buffer, name.begin};
  }
};

/// Adds the declarations that are in scope after the last token, the innermost last.
class DeclarationScanner {
 public:
  DeclarationScanner(const TextBuffer& buffer, std::size_t end, std::vector<Declaration>& found)
      : buffer_(buffer), tokens_(buffer.tokensUpTo(end)), found_(found) {}

  void scan() {
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
      const CodeToken& token = tokens_[index];
      if (token.style == TokenStyle::Comment) continue;
      if (token.style == TokenStyle::Directive) {
        index = scanDirective(index);
        continue;
      }
      if (token.style == TokenStyle::Name) scanName(token);
      if (token.symbol != 0) scanSymbol(token.symbol);
      previous_ = token;
    }
  }

 private:
  struct Scope {
    std::size_t firstDeclaration = 0;
    bool isStruct = false;
  };

  /// Returns the index of the directive's last token.
  std::size_t scanDirective(std::size_t index) {
    const CodeToken& directive = tokens_[index];
    const std::string_view word = buffer_.textOf(directive);
    if (word == "#iUniform") return index;
    const std::size_t end = buffer_.rangeOfLine(buffer_.lineAt(directive.begin)).end;
    if (word == "#define" && index + 1 < tokens_.size() && tokens_[index + 1].begin < end)
      found_.push_back({&buffer_, SymbolKind::Macro, directive.range(), tokens_[index + 1].range()});
    while (index + 1 < tokens_.size() && tokens_[index + 1].begin < end) ++index;
    return index;
  }

  void scanName(const CodeToken& token) {
    if (previous_.style == TokenStyle::Keyword && buffer_.textOf(previous_) == "struct") {
      found_.push_back({&buffer_, SymbolKind::Type, previous_.range(), token.range()});
      opensStruct_ = true;
      return;
    }
    const bool followsType = previous_.style == TokenStyle::Type || previous_.style == TokenStyle::Name;
    if (followsType) list_ = {previous_.range(), parentheses_};
    if (!followsType && (previous_.symbol != ',' || !list_ || list_->second != parentheses_)) return;
    const std::size_t next = buffer_.text().find_first_not_of(" \t\n", token.end);
    const bool isFunction = scopes_.empty() && next != std::string::npos && buffer_.text()[next] == '(';
    const bool isField = !scopes_.empty() && scopes_.back().isStruct;
    // Parameters and loop variables belong to the block that follows.
    if (parentheses_ > 0 && !header_) header_ = found_.size();
    found_.push_back({&buffer_,
                      isFunction ? SymbolKind::Function
                      : isField  ? SymbolKind::Field
                                 : SymbolKind::Variable,
                      list_->first, token.range()});
    if (scopes_.empty() && (isFunction || parentheses_ > 0)) list_.reset();
  }

  void scanSymbol(char symbol) {
    parentheses_ = std::max(parentheses_ + (symbol == '(' ? 1 : symbol == ')' ? -1 : 0), 0);
    if (symbol == ';' || symbol == '{' || symbol == '}') list_.reset();
    if (symbol == '{' || symbol == '}') parentheses_ = 0;
    if (symbol == '{')
      scopes_.push_back(
          {std::exchange(header_, std::nullopt).value_or(found_.size()), std::exchange(opensStruct_, false)});
    if (symbol == ';' && parentheses_ == 0 && header_)
      forgetVariablesFrom(*std::exchange(header_, std::nullopt));
    if (symbol != '}' || scopes_.empty()) return;
    header_.reset();
    forgetVariablesFrom(scopes_.back().firstDeclaration);
    scopes_.pop_back();
  }

  void forgetVariablesFrom(std::size_t first) {
    const auto isVariable = [](const Declaration& each) { return each.kind == SymbolKind::Variable; };
    found_.erase(
        std::remove_if(found_.begin() + static_cast<std::ptrdiff_t>(first), found_.end(), isVariable),
        found_.end());
  }

  const TextBuffer& buffer_;
  std::span<const CodeToken> tokens_;
  std::vector<Declaration>& found_;
  std::vector<Scope> scopes_;
  CodeToken previous_{.style = TokenStyle::Symbol};
  std::optional<std::pair<TextRange, int>>
      list_;                           // The type of the open declaration, and its depth in parentheses.
  std::optional<std::size_t> header_;  // The first declaration in the header of a function or a loop.
  int parentheses_ = 0;
  bool opensStruct_ = false;
};

/// The innermost comes first.
std::vector<Declaration> declarationsAt(const CodePlace& place, std::size_t offset) {
  std::vector<Declaration> found;
  for (const TextBuffer* other : place.included)
    DeclarationScanner(*other, other->text().size(), found).scan();
  DeclarationScanner(place.buffer, offset, found).scan();
  std::ranges::reverse(found);
  return found;
}

bool followsDot(const TextBuffer& buffer, std::size_t offset) {
  return offset > 0 && buffer.text()[offset - 1] == '.';
}

CodeSymbol symbolOfWord(const std::string& name, const GlslWord& word) {
  const SymbolKind kind = word.kind == WordKind::Function ? SymbolKind::Function
                          : word.kind == WordKind::Input  ? SymbolKind::Variable
                          : word.kind == WordKind::Type   ? SymbolKind::Type
                                                          : SymbolKind::Keyword;
  return {name, kind, word.signatures.empty() ? "" : word.signatures.front()};
}

}  // namespace

Completions findCompletions(const CodePlace& place) {
  const TextBuffer& buffer = place.buffer;
  Completions completions{{place.offset, place.offset}};
  const std::span<const CodeToken> tokens =
      buffer.tokensUpTo(place.offset - std::min<std::size_t>(place.offset, 1));
  if (!tokens.empty() && tokens.back().touches(place.offset) && tokens.back().style != TokenStyle::Symbol) {
    if (!tokens.back().isWord()) return completions;
    completions.typed.begin = tokens.back().begin;
  }
  const std::string_view typed = buffer.textOf(completions.typed);
  const std::string folded = lowercase(std::string(typed));
  const bool wantsField = followsDot(buffer, completions.typed.begin);
  const std::vector<Declaration> declarations = declarationsAt(place, completions.typed.begin);
  // A new name that is being declared has no completions.
  if (!declarations.empty() && declarations.front().buffer == &buffer &&
      declarations.front().name.begin == completions.typed.begin)
    return completions;

  std::set<std::string_view> seen;
  const auto fits = [&](std::string_view name) {
    return completions.symbols.size() < kMaxCompletions &&
           lowercase(std::string(name.substr(0, typed.size()))) == folded && seen.insert(name).second;
  };
  for (const Declaration& declaration : declarations) {
    if ((declaration.kind == SymbolKind::Field) == wantsField && fits(declaration.nameText()))
      completions.symbols.push_back(declaration.symbol());
  }
  for (const auto& [name, word] : glslWords()) {
    if (!wantsField && fits(name)) completions.symbols.push_back(symbolOfWord(name, word));
  }
  std::ranges::stable_sort(completions.symbols, {}, [&](const CodeSymbol& symbol) {
    return std::tuple(symbol.name != typed, !symbol.name.starts_with(typed),
                      symbol.kind == SymbolKind::Keyword);
  });
  return completions;
}

std::optional<CodeSymbol> findDefinition(const CodePlace& place) {
  const TextRange word = wordAt(place.buffer, place.offset);
  const std::string name(place.buffer.textOf(word));
  const bool wantsField = followsDot(place.buffer, word.begin);
  const auto isWanted = [&](const Declaration& each) {
    return each.nameText() == name && ((each.kind == SymbolKind::Field) == wantsField || each.name == word);
  };
  const std::vector<Declaration> visible = declarationsAt(place, word.begin);
  const auto found = std::ranges::find_if(visible, isWanted);
  if (found != visible.end()) {
    // A prototype leads on to the function's body.
    const std::string& text = found->buffer->text();
    const std::size_t end = text.find_first_of(";{", found->name.end);
    if (found->kind != SymbolKind::Function || end == std::string::npos || text[end] == '{')
      return found->symbol();
  }
  // A macro may use a name that is declared later.
  const std::vector<Declaration> all = declarationsAt(place, place.buffer.text().size());
  if (const auto later = std::ranges::find_if(all, isWanted); later != all.end()) return later->symbol();
  const GlslWord* builtIn = wantsField ? nullptr : findGlslWord(name);
  return builtIn == nullptr ? std::nullopt : std::optional(symbolOfWord(name, *builtIn));
}

std::optional<std::size_t> findOpenParenthesis(std::span<const CodeToken> tokens) {
  int depth = 0;
  for (std::size_t index = tokens.size(); index-- > 0;) {
    const char symbol = tokens[index].symbol;
    if (symbol == ';' || symbol == '{' || symbol == '}') break;
    depth += symbol == ')' ? 1 : symbol == '(' ? -1 : 0;
    if (depth < 0) return index;
  }
  return std::nullopt;
}

std::optional<CallHelp> findCallHelp(const CodePlace& place) {
  if (place.offset == 0) return std::nullopt;
  const std::vector<Declaration> declarations = declarationsAt(place, place.offset - 1);
  const std::span<const CodeToken> tokens = place.buffer.tokensUpTo(place.offset - 1);
  if (!tokens.empty() && tokens.back().style == TokenStyle::Comment && tokens.back().touches(place.offset))
    return std::nullopt;
  for (auto open = findOpenParenthesis(tokens); open && *open > 0;
       open = findOpenParenthesis(tokens.first(*open))) {
    const CodeToken& callee = tokens[*open - 1];
    const std::string_view name = place.buffer.textOf(callee);
    CallHelp help{callee.begin};
    if (callee.style == TokenStyle::Builtin) help.signatures = findGlslWord(name)->signatures;
    for (const Declaration& each : declarations) {
      if ((each.kind != SymbolKind::Function && each.kind != SymbolKind::Macro) || each.nameText() != name)
        continue;
      if (each.buffer == &place.buffer && each.name.begin == callee.begin) return std::nullopt;
      if (std::string signature = each.symbol().signature;
          std::ranges::count(help.signatures, signature) == 0)
        help.signatures.push_back(std::move(signature));
    }
    if (help.signatures.empty()) continue;
    int depth = 0;
    for (const CodeToken& token : tokens.subspan(*open + 1)) {
      depth += token.symbol == '(' ? 1 : token.symbol == ')' ? -1 : 0;
      help.argument += token.symbol == ',' && depth == 0 ? 1 : 0;
    }
    return help;
  }
  return std::nullopt;
}

TextRange findParameter(const std::string& signature, int parameter) {
  std::size_t begin = signature.find('(');
  const std::size_t close = signature.find(')');
  for (; parameter > 0 && begin < close; --parameter) begin = signature.find(',', begin + 1);
  if (begin >= close || close == std::string::npos) return {};
  return {begin + 1, std::min(signature.find(',', begin + 1), close)};
}

}  // namespace mainimage
