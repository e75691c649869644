// The differences between the code of two shaders, apart from names, layout and the use of macros.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "runtime/compare/align/stage_diff.h"
#include "runtime/compare/measure/comparison.h"

namespace mainimage::compare::align {

/// A difference is one place in the port's text. In a macro or in Common, it stands for all uses.
using DifferenceSet = std::set<int>;

class CodeDiff {
 public:
  /// Aligns the port's passes of these names with the original's. Both shaders must outlive this. Throws
  /// ShaderError.
  CodeDiff(const Shader& original, const Shader& port, const std::set<std::string>& passes);

  /// Returns the differences in reachable code by statement, the likeliest mistakes first. Passes whose code
  /// is not alike have none.
  [[nodiscard]] const std::vector<DifferenceSet>& statements() const { return statements_; }
  /// Returns further differences, each of which can only be undone alone: see switches.h and stray_words.h.
  [[nodiscard]] const DifferenceSet& alternatives() const { return alternatives_; }
  /// Whether this is one wrong word, or one missing or extra statement, and so not another way to write the
  /// code.
  [[nodiscard]] bool isTypo(const DifferenceSet& differences) const;
  [[nodiscard]] bool isOneWord(const DifferenceSet& differences) const;
  /// Returns false if the original has all the code of this line of the port.
  [[nodiscard]] bool differsAt(const Location& inPort) const;

  /// Returns the port with these differences undone.
  [[nodiscard]] Shader undo(const DifferenceSet& differences) const;
  /// Returns the lines that undo() changes.
  [[nodiscard]] std::vector<Edit> editsOf(const DifferenceSet& differences) const;

 private:
  struct Stage {
    const Pass* original;
    std::size_t pass;  // An index into the port's passes.
    ParsedStage parsed;
    StageDiff diff;
    std::vector<int> differences;  // The difference that each change belongs to, or kNone.

    /// Returns the changes of these differences, and the declarations that they need.
    [[nodiscard]] std::set<int> changesOf(const DifferenceSet& chosen) const;
  };

  void listDifferences();

  const Shader& original_;
  const Shader& port_;
  std::vector<Stage> stages_;
  std::vector<ChangeKind> kinds_;  // There is one for each difference.
  std::vector<DifferenceSet> statements_;
  DifferenceSet alternatives_;
};

}  // namespace mainimage::compare::align
