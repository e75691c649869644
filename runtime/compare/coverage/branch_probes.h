// Rewrites a pass so that it outputs the branches that a pixel took, in place of its colour. That needs no
// storage buffer, so it works on every driver.
//
// if (a && b) f();   ->   if (mi_branch(0, (a && mi_branch(2, (b))))) f();
#pragma once

#include <string>
#include <vector>

#include "compat/glsl/emit/translate.h"

namespace mainimage::compare {

/// The pass computes a list of words, and outputs four of them as fractions of 2^kBitsPerWord, which a float
/// holds exactly. Word 0 estimates the operations that the pixel cost. Probe n is bit n of the other words.
constexpr int kBitsPerWord = 24;
/// This int uniform selects the first word to output. It must be even.
constexpr const char* kFirstWordUniform = "mi_firstWord";
/// With this float uniform above 2, the pass runs for 2x2 pixels of each cell of that size, packed together.
constexpr const char* kCellSizeUniform = "mi_cellSize";

enum class ProbeKind {
  True,  // The condition of an `if` or a ?: was true.
  False,
  Case,
  Loop,      // The loop's body ran.
  Function,  // This and the next are not counted as branches.
  Operand,   // An outcome of the right side of && or ||, which leads the search towards a condition.
};

struct Probe {
  ProbeKind kind = ProbeKind::True;
  int token = 0;           // The condition, the label, the loop or the function's name begins here.
  glsl::SourceLine place;  // This is the line of that token.
  int ordinal = 0;         // It tells apart the probes of one line.
  /// These are the indices of the first and last tokens that run only with this probe. They are -1 if
  /// there are none, as for an `if` without an `else`.
  int firstToken = -1;
  int lastToken = -1;
  glsl::SourceLine firstLine;
  glsl::SourceLine lastLine;
  int condition = -1;  // This is the expression that decides an `if`, a ?: or a `switch`.
};

struct ProbedPass {
  TranslatedPass translated;
  std::vector<Probe> probes;
};

/// Throws ShaderError.
[[nodiscard]] ProbedPass addBranchProbes(const Shader& shader, const Pass& pass,
                                         const glsl::Guarantees& guarantees);

}  // namespace mainimage::compare
