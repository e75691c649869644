#include "compat/formats/port/stage_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <stdexcept>
#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"

namespace mainimage::porting {
namespace {

std::vector<Global> globalsOf(const glsl::Program& program) {
  std::map<int, int> functionEndingAt;
  for (int index = 0; index < std::ssize(program.functions); ++index) {
    const int body = program.functions[index].body;
    if (body != glsl::kNone) functionEndingAt[program.statements[body].tokens.last] = index;
  }
  std::vector<Global> globals;
  for (int at = 0, first = 0, depth = 0; at < std::ssize(program.tokens); ++at) {
    const glsl::Token& token = program.tokens[at];
    depth += token.is("{") ? 1 : token.is("}") ? -1 : 0;
    const auto function = functionEndingAt.find(at);
    if (function == functionEndingAt.end() && (depth > 0 || !token.is(";"))) continue;
    globals.push_back({{first, at}, {}, function == functionEndingAt.end() ? glsl::kNone : function->second});
    first = at + 1;
  }
  for (int index = 0; index < std::ssize(program.variables); ++index) {
    if (!isGlobal(program.variables[index])) continue;
    const int name = program.variables[index].declarator.first;
    std::ranges::lower_bound(globals, name, {}, [](const Global& global) {
      return global.tokens.last;
    })->variables.push_back(index);
  }
  return globals;
}

NameSet authorsWords(const ParsedStage& parsed) {
  NameSet words;
  for (const std::string& piece : std::span(parsed.trace.pieces).subspan(1)) {
    const std::string code = withoutComments(piece);
    for (const std::string_view word : wordsOf(code)) words.emplace(word);
  }
  return words;
}

}  // namespace

StageText::StageText(const ParsedStage& parsed, const NameSet& alsoNeeded, NameSet taken,
                     const std::string& suffix)
    : parsed_(parsed),
      program_(parsed.program),
      globals_(globalsOf(program_)),
      words_(authorsWords(parsed)),
      isNeeded_(program_.variables.size()),
      isUndeclared_(program_.variables.size()),
      edits_(program_),
      names_(program_, findNeeded(alsoNeeded, std::move(taken)), words_, suffix) {
  // The prelude declares the gl_ variables. Those that are built into a fragment shader need no declaration.
  static const Pattern stillBuiltIn(R"(\Agl_(FragCoord|PointCoord|FragDepth|FrontFacing)\z)");
  for (int index = 0; index < std::ssize(program_.variables); ++index) {
    const glsl::Variable& variable = program_.variables[index];
    if (!variable.isFromPrelude || !variable.name.starts_with("gl_")) continue;
    if (stillBuiltIn.isIn(variable.name)) {
      undeclare(index);
    } else {
      names_.renameLike(variable, "gl" + variable.name.substr(3));
    }
  }
}

/// Marks the functions and variables that the port needs. Returns `taken` plus the needed prelude variables.
NameSet StageText::findNeeded(const NameSet& alsoNeeded, NameSet taken) {
  const auto isAuthors = [&](int token) { return program_.tokens[token].place.piece > 0; };
  std::vector<int> roots;
  for (const Global& global : globals_) {
    if (global.function == glsl::kNone) continue;
    if (isAuthors(global.tokens.last) || alsoNeeded.contains(program_.functions[global.function].name))
      roots.push_back(global.function);
  }
  neededFunctions_ = program_.reachableFrom(roots);
  for (const glsl::Expression& use : program_.expressions) {
    if (use.kind == glsl::ExpressionKind::Variable && neededFunctions_.contains(use.function))
      isNeeded_[use.symbol] = true;
  }
  NameSet own;
  for (const glsl::Token& token : program_.tokens) {
    if (token.place.piece > 0 && token.kind == glsl::TokenKind::Name) own.insert(token.text);
  }
  for (int index = 0; index < std::ssize(program_.variables); ++index) {
    const glsl::Variable& variable = program_.variables[index];
    if (!variable.isFromPrelude || !isGlobal(variable)) continue;
    const bool isSwitchedOff = mentions(variable.name) && !own.contains(variable.name);
    const bool isComputed =
        variable.initializer != glsl::kNone && !program_.expressions[variable.initializer].isConstant;
    if (isSwitchedOff || isComputed || alsoNeeded.contains(variable.name)) isNeeded_[index] = true;
    if (isNeeded_[index]) taken.insert(variable.name);
    isUndeclared_[index] = !isNeeded_[index];
  }
  return taken;
}

NameSet StageText::macros() const {
  static const Pattern definition(R"(#\s*define\s+(\w+))");
  NameSet macros;
  for (const std::string& piece : parsed_.trace.pieces) {
    const std::string code = withoutComments(piece);
    for (const Match& match : definition.findAll(code)) macros.emplace(match[1]);
  }
  return macros;
}

std::optional<std::vector<std::string>> StageText::print(MacroHandling macros, const std::string& definitions,
                                                         const glsl::PreprocessorOptions& options) const {
  static const Pattern heading(R"(^[ \t]*#[ \t]*(version|extension)\b[\w :\t]*\r?\n?)");
  const std::vector<glsl::TokenEdit> edits = tracedEdits();
  const Reprinter reprinter(parsed_.trace, edits);
  std::vector<std::string> pieces = reprinter.print(macros);
  for (std::string& piece : pieces) piece = heading.replace(piece, "");
  pieces.front().insert(0, definitions);
  return reprinter.roundTrips(pieces, options) ? std::optional(pieces) : std::nullopt;
}

std::vector<bool> StageText::erasedTokens() const {
  std::vector<bool> isErased(program_.tokens.size());
  const auto erase = [&](int first, int last) {
    std::fill(isErased.begin() + first, isErased.begin() + last + 1, true);
  };
  for (const Global& global : globals_) {
    bool hasKept = false;
    for (const int index : global.variables) {
      const glsl::Variable& variable = program_.variables[index];
      const int last = variable.initializer == glsl::kNone
                           ? variable.declarator.last
                           : program_.expressions[variable.initializer].tokens.last;
      if (isUndeclared_[index])
        erase(variable.declarator.first - (hasKept ? 1 : 0), last + (hasKept ? 0 : 1));
      hasKept |= !isUndeclared_[index];
    }
    const bool isRemoved = global.function == glsl::kNone ? !global.variables.empty() && !hasKept
                                                          : !neededFunctions_.contains(global.function);
    if (isRemoved) erase(global.tokens.first, global.tokens.last);
  }
  return isErased;
}

std::vector<glsl::TokenEdit> StageText::tracedEdits() const {
  const std::vector<int> positions = positionsInTrace(parsed_.trace, program_.tokens);
  const std::vector<bool> isErased = erasedTokens();
  std::vector<glsl::TokenEdit> traced;
  for (const auto& step : parsed_.trace.steps) traced.resize(traced.size() + step.made.size());
  std::string gained;
  for (int index = 0; index + 1 < std::ssize(program_.tokens); ++index) {
    glsl::TokenEdit edit;
    if (!isErased[index]) edit = edits_.at(index);
    for (std::string* part : {&edit.before, &edit.text, &edit.after}) *part = names_.in(*part);
    if (positions[index] == glsl::kNone) {
      gained += fmt::format("{} {} {} ", edit.before, edit.text, edit.after);
      continue;
    }
    edit.before.insert(0, std::exchange(gained, ""));
    traced[positions[index]] = std::move(edit);
  }
  return traced;
}

std::string undefinitions(const NameSet& macros, std::string_view code) {
  std::string lines;
  const std::vector<std::string_view> words = wordsOf(code);
  for (const std::string_view word : std::set(words.begin(), words.end())) {
    if (macros.contains(word)) lines += fmt::format("#undef {}\n", word);
  }
  return lines;
}

std::string asParagraph(std::string_view text) {
  const std::string_view content = trim(text);
  if (content.empty()) return "";
  const std::size_t first = content.data() - text.data();
  const std::size_t start = text.find_last_of("\r\n", first) + 1;
  std::string paragraph;
  for (const std::string_view line : splitLines(text.substr(start, first + content.size() - start)))
    paragraph.append(line).push_back('\n');
  return paragraph;
}

NameSet namesUsedBy(std::string_view shade, StageKind stage) {
  const Pattern prefixed(stage == StageKind::Vertex ? R"(\b_[GVF](\w+))" : R"(\b_[gvf](\w+))");
  NameSet names;
  for (const Match& match : prefixed.findAll(shade)) names.emplace(match[1]);
  return names;
}

ShadeCode shadeCodeOf(std::string_view shade, const PortNames& fragment, const PortNames* vertex) {
  // The first statement fills gl_FragCoord, which a port gets from its driver.
  static const Pattern parts(
      R"((?s)\A(.*)vec4 mi_shade\(vec4 fragCoord\) \{\n[^\n]*\n(.*)  return color;\n\}\n\z)");
  static const Pattern word(R"((\.?)\b([A-Za-z_]\w*)|^  +)");
  const std::optional<Match> match = parts.find(shade);
  if (!match) throw std::logic_error("mi_shade() has changed its form");

  NameSet globals = fragment.globals();
  if (vertex != nullptr) globals.merge(vertex->globals());
  const auto renamed = [&](const Match& each) -> std::string {
    const std::string name(each[2]);
    if (name.empty()) return std::string(2 * each[0].size(), ' ');  // Authors mostly indent by four.
    if (!each[1].empty()) return '.' + (name.starts_with('_') ? fragment.in("_m" + name.substr(2)) : name);
    if (name == "fragCoord") return "gl_FragCoord";
    if (!name.starts_with('_')) return uniqueName(name, globals);
    const std::string prefix = lowercase(name.substr(0, 2));
    return name.starts_with(prefix) ? fragment.in(name) : vertex->in(prefix + name.substr(2));
  };
  return {word.replace((*match)[1], renamed), word.replace((*match)[2], renamed),
          uniqueName("color", globals)};
}

}  // namespace mainimage::porting
