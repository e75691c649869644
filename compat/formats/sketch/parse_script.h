// Parses as much of JavaScript as sketches use to compute their uniforms.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mainimage::p5 {

enum class Syntax {
  Nothing,
  Number,
  Text,
  Name,
  List,      // Its elements.
  Record,    // A Declare for each field.
  Spread,    // The list.
  Function,  // The parameters, then the body.
  Member,    // The owner; `text` is the member's name.
  Index,     // The owner and the index.
  Call,      // The callee, then the arguments. `new` is read as a call.
  Unary,     // `text` is the operator here and in the next two.
  Binary,
  Assign,    // ++x is read as x += 1.
  Ternary,   // The condition and both values.
  Declare,   // The value; `text` is the name.
  Block,     // Statements in a scope of their own.
  Sequence,  // Statements without a scope of their own.
  If,        // The condition and both branches.
  For,       // The start, the condition, the step and the body.
  ForOf,     // The list and the body; `text` is the name.
  Return,
  Break,
  Continue
};

struct Node {
  Syntax kind = Syntax::Nothing;
  std::string text;
  std::vector<Node> children;
  double number = 0;
};

/// Returns a Sequence, and never fails. If a statement cannot be parsed, the values that it assigns, declares
/// or passes to setUniform become unknown.
[[nodiscard]] Node parseScript(std::string_view script);

}  // namespace mainimage::p5
