#include "runtime/compare/align/syntax_tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/parse/builtins.h"

namespace mainimage::compare::align {
namespace {

using glsl::Expression;
using glsl::ExpressionKind;
using glsl::Role;
using glsl::StatementKind;

std::string canonicalLiteral(const Expression& literal, glsl::BaseType base) {
  return fmt::format("{}:{}", static_cast<int>(base), glsl::convertTo(base, literal.value->front()));
}

class TreeBuilder {
 public:
  explicit TreeBuilder(SyntaxTree& tree) : tree_(tree), program_(tree.program) {}

  void build() {
    listWords();
    for (int index = 0; index < std::ssize(program_.functions); ++index) {
      const glsl::Function& function = program_.functions[index];
      if (function.body == kNone) continue;
      const int name = nameTokenOf(program_, function);
      if (program_.tokens[name].place.piece == 0) continue;
      Node node =
          covering(NodeKind::Function, {startOfGlobal(name), program_.statements[function.body].tokens.last},
                   {statement(function.body)});
      node.symbol = tree_.words[wordAt_[name]].symbol;
      node.function = index;
      tree_.globals.push_back(std::move(node));
    }
    for (int index = 0; index < std::ssize(program_.variables); ++index) {
      const glsl::Variable& variable = program_.variables[index];
      if (variable.storage == glsl::Storage::Global && !variable.isFromPrelude)
        tree_.globals.push_back(declarator(index, startOfGlobal(variable.declarator.first)));
    }
    std::ranges::sort(tree_.globals, {}, [](const Node& node) { return node.words.begin; });
  }

 private:
  /// Returns a word for each token, including those that do not count.
  std::vector<Word> readTokens() {
    std::vector<Word> words(program_.tokens.size());
    for (const glsl::Variable& variable : program_.variables) {
      if (const int name = variable.declarator.first; name != kNone)
        words[name] = {.symbol = static_cast<int>(tree_.symbols.size()), .declares = true};
      tree_.symbols.push_back({variable.name});
    }
    for (const Expression& expression : program_.expressions) {
      if (expression.keyToken == kNone) continue;
      Word& word = words[expression.keyToken];
      if (expression.kind == ExpressionKind::Variable) word.symbol = expression.symbol;
      if (expression.kind == ExpressionKind::Literal)
        word.canonical = canonicalLiteral(expression, expression.type.base);
      if (expression.builtin != nullptr) word.canonical = expression.builtin->name;
      if (expression.kind == ExpressionKind::Swizzle) {
        for (const char letter : program_.keyText(expression))
          word.canonical += std::to_string(glsl::swizzleIndex(letter));
      }
      if (expression.kind != ExpressionKind::Constructor || expression.type.base != glsl::BaseType::Float)
        continue;
      for (const int operand : expression.operands) {
        if (const Expression& argument = program_.expressions[operand];
            argument.kind == ExpressionKind::Literal)
          words[argument.keyToken].canonical = canonicalLiteral(argument, glsl::BaseType::Float);
      }
    }
    std::map<std::pair<Role, std::string>, int> named;
    for (int token = 0; token < std::ssize(words); ++token) {
      Word& word = words[token];
      word.token = token;
      if (word.symbol != kNone || !word.canonical.empty()) continue;
      const Role role = program_.roles[token];
      const std::string& text = program_.tokens[token].text;
      if (role != Role::Function && role != Role::Struct && role != Role::Member) {
        word.canonical = text;
        continue;
      }
      const auto [entry, isNew] = named.try_emplace({role, text}, static_cast<int>(tree_.symbols.size()));
      if (isNew) tree_.symbols.push_back({text, role});
      word.symbol = entry->second;
    }
    return words;
  }

  void listWords() {
    std::vector<bool> isIgnored(program_.tokens.size());
    for (const glsl::Span span : program_.ignoredSpans)
      std::fill(isIgnored.begin() + span.first, isIgnored.begin() + span.last + 1, true);
    for (Word& word : readTokens()) {
      wordAt_.push_back(static_cast<int>(tree_.words.size()));
      if (!isIgnored[word.token] && word.canonical != "in" && word.canonical != "const")
        tree_.words.push_back(std::move(word));
    }
  }

  [[nodiscard]] int startOfGlobal(int token) const {
    while (token > 0 && !program_.tokens[token - 1].is(";") && !program_.tokens[token - 1].is("}")) --token;
    return token;
  }

  [[nodiscard]] Node bare(NodeKind kind, glsl::Span tokens) const {
    return {.kind = kind,
            .words = {wordAt_[tokens.first], wordAt_[tokens.last + 1]},
            .start = wordAt_[tokens.first]};
  }

  /// Makes a node whose children are `parts` and the words around them.
  [[nodiscard]] Node covering(NodeKind kind, glsl::Span tokens, std::vector<Node> parts) const {
    Node node = bare(kind, tokens);
    std::ranges::sort(parts, {}, [](const Node& part) { return part.words.begin; });
    int next = node.words.begin;
    const auto addWordsBefore = [&](int end) {
      for (; next < end; ++next) node.children.push_back({.words = {next, next + 1}, .start = next});
    };
    for (Node& part : parts) {
      addWordsBefore(part.words.begin);
      next = part.words.end;
      node.children.push_back(std::move(part));
    }
    addWordsBefore(node.words.end);
    return node;
  }

  [[nodiscard]] Node expression(int index) const {
    std::vector<Node> operands;
    for (const int operand : program_.expressions[index].operands) operands.push_back(expression(operand));
    return covering(NodeKind::Expression, program_.expressions[index].tokens, std::move(operands));
  }

  [[nodiscard]] Node declarator(int index, int firstToken) const {
    const glsl::Variable& variable = program_.variables[index];
    glsl::Span tokens = variable.declarator;
    std::vector<Node> initializer;
    if (variable.initializer != kNone) {
      tokens.last = program_.expressions[variable.initializer].tokens.last;
      initializer.push_back(expression(variable.initializer));
    }
    Node node = covering(NodeKind::Declarator, tokens, std::move(initializer));
    node.symbol = index;
    node.start = wordAt_[firstToken];
    return node;
  }

  void addDeclarators(std::vector<Node>& nodes, const glsl::Statement& declaration) const {
    for (const int variable : declaration.variables)
      nodes.push_back(declarator(variable, declaration.tokens.first));
  }

  [[nodiscard]] Node statement(int index) const {
    const glsl::Statement& source = program_.statements[index];
    const bool isBlock = source.kind == StatementKind::Block;
    std::vector<Node> parts;
    for (const int child : source.children) {
      if (isBlock && program_.statements[child].kind == StatementKind::Declaration) {
        addDeclarators(parts, program_.statements[child]);
      } else if (Node part = statement(child); part.words.size() > 0) {
        parts.push_back(std::move(part));
      }
    }
    if (isBlock) {
      Node block = bare(NodeKind::Block, source.tokens);
      block.children = std::move(parts);
      return block;
    }
    for (const int each : source.expressions) parts.push_back(expression(each));
    addDeclarators(parts, source);
    return covering(NodeKind::Statement, source.tokens, std::move(parts));
  }

  SyntaxTree& tree_;
  const glsl::Program& program_;
  std::vector<int> wordAt_;  // For each token, the first word that is not before it.
};

}  // namespace

SyntaxTree::SyntaxTree(const glsl::Program& parsed, int entryPoint) : program(parsed), entry(entryPoint) {
  TreeBuilder(*this).build();
}

const glsl::Variable* SyntaxTree::variableOf(int symbol) const {
  return symbol < std::ssize(program.variables) ? &program.variables[symbol] : nullptr;
}

}  // namespace mainimage::compare::align
