// The differences between one stage of the original and of the port, each as an edit of the port's tokens.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "compat/glsl/emit/parse_pass.h"

namespace mainimage::compare::align {

/// From the likeliest cause of a difference to the least likely.
enum class ChangeKind : std::uint8_t {
  Switch,     // See switches.h.
  OtherWord,  // One number, operator, swizzle or name stands for another.
  Missing,    // The port lacks a statement or a sign.
  Extra,      // The port has a statement or a sign too many.
  Rewritten,
  Declaration  // The port lacks a declaration that other changes need.
};

/// An edit of the port that gives it the original's code, in the port's names.
struct Change {
  enum class Mode : std::uint8_t { Replace, InsertBefore, InsertAfter, ReplaceLine, InsertLine };

  ChangeKind kind = ChangeKind::Rewritten;
  Mode mode = Mode::Replace;
  glsl::Span tokens;  // The modes for lines use `portLine` instead.
  std::string text;
  int order = 0;      // Insertions at one token go in this order.
  int statement = 0;  // Changes with the same number may only compile together.
  bool isReachable = true;
  bool isExclusive = false;  // It overlaps other changes, so it is only applied alone.
  std::vector<int> needs;    // The indices of the declarations that the text uses.
  glsl::SourceLine portLine;
  int portColumn = 0;
  glsl::SourceLine originalLine;
};

struct StageDiff {
  std::vector<Change> changes;
  std::vector<glsl::SourceLine> unmatchedLines;  // These lines of the port have code that the original lacks.
  double similarity = 0;                         // The fraction of the words that both sides have.
};

/// A stage with a trace, and the meanings of its uniforms.
struct TracedStage {
  const ParsedStage& parsed;
  const UniformTable& uniforms;
};

[[nodiscard]] StageDiff diffStages(TracedStage original, TracedStage port, PassKind kind);

/// Returns the port's pieces of text, as its trace counts them, after the chosen changes. There must be one.
[[nodiscard]] std::vector<std::string> applyChanges(const ParsedStage& port,
                                                    const std::vector<Change>& changes,
                                                    const std::set<int>& chosen);

}  // namespace mainimage::compare::align
