// A program in the form in which it is aligned with another: a tree over its preprocessed tokens, without
// layout, qualifiers that change no value, prototypes, struct definitions or the declarations of its
// interface.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compat/glsl/parse/program.h"

namespace mainimage::compare::align {

using glsl::kNone;

/// Something that a port may rename. Overloads share a symbol, as do struct members of the same name.
struct Symbol {
  std::string name;
  glsl::Role role = glsl::Role::Variable;  // It is Variable, Function, Struct or Member.
};

/// A token that counts.
struct Word {
  int token = kNone;
  int symbol = kNone;  // The symbol of a variable is its index in Program::variables.
  bool declares = false;
  std::string canonical;  // It is the same for `.5` and `0.50`, and for `.rgb` and `.xyz`. A symbol has none.
};

/// The words from `begin` up to, but without, `end`.
struct Range {
  int begin = 0;
  int end = 0;

  [[nodiscard]] int size() const { return end - begin; }
};

enum class NodeKind : std::uint8_t { Word, Expression, Declarator, Statement, Block, Function };

/// The children of a Block are its statements, with the declarators in place of each declaration. The
/// children of any other node cover all of its words.
struct Node {
  NodeKind kind = NodeKind::Word;
  Range words;
  std::vector<Node> children;
  int symbol = kNone;    // A Declarator or a Function declares this.
  int function = kNone;  // The index of a Function in Program::functions.
  int start = 0;         // The first word of the statement. For a Declarator, that is the whole declaration.
};

struct SyntaxTree {
  /// `parsed` must outlive the tree.
  SyntaxTree(const glsl::Program& parsed, int entryPoint);

  [[nodiscard]] const glsl::Token& tokenOf(int word) const { return program.tokens[words[word].token]; }
  /// Returns null if the symbol is not a variable.
  [[nodiscard]] const glsl::Variable* variableOf(int symbol) const;
  /// Whether the word stands for code that Shadertoy supplies. See entry_shapes.h.
  [[nodiscard]] bool isImplied(int word) const { return tokenOf(word).place.line == 0; }

  const glsl::Program& program;
  int entry;
  std::vector<Symbol> symbols;
  std::vector<Word> words;    // The last is the End token.
  std::vector<Node> globals;  // These are the functions and the global variables, in the order of the text.
};

}  // namespace mainimage::compare::align
