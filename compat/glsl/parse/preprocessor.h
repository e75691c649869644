// We do not use glslang's preprocessor. It first builds its tables of built-ins, which takes tens of
// milliseconds, sets no limit on macro expansion, and cannot number __LINE__ as Shadertoy does.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include <memory>
#include "compat/glsl/parse/lexer.h"

namespace mainimage::glsl {

struct PreprocessorOptions {
  /// Macro bodies by name. The code may redefine these.
  std::map<std::string, std::string> predefined;
  /// The value of __LINE__ on the first line of `firstCountedPiece`. Later pieces continue the count.
  int firstLineNumber = 1;
  int firstCountedPiece = 0;
  bool allowsRedefinition = false;  // Any macro may be redefined, as in HLSL.
};

/// Records which source tokens gave which output tokens, so that ports can edit the source text.
struct PreprocessorTrace {
  /// One token that was copied unchanged, or one outermost macro call.
  struct Step {
    std::vector<int> read;  // The offsets of the tokens as written.
    Tokens made;
  };

  std::vector<std::string> pieces;
  std::vector<Step> steps;  // Directives, and the code that they disable, have no steps.
};

/// Preprocesses the pieces as one program, whose last token is End. It drops #version, #extension and
/// #pragma. Throws CodeError.
[[nodiscard]] Tokens preprocess(std::span<const std::string_view> pieces,
                                const PreprocessorOptions& options = {}, PreprocessorTrace* trace = nullptr);

/// Follows the directives of code that arrives piece by piece, to tell whether an #include is in an active
/// branch.
class ConditionTracker {
 public:
  explicit ConditionTracker(PreprocessorOptions options);
  ~ConditionTracker();

  void read(std::string_view piece);
  /// Whether code after the pieces so far would be compiled. It is false after an error in a directive.
  [[nodiscard]] bool isActive() const;

  /// Counts what the active code has done so far. A file that leaves both counts as they were has no effect.
  struct Effects {
    std::size_t macroChanges = 0;
    std::size_t tokens = 0;

    bool operator==(const Effects&) const = default;
  };
  [[nodiscard]] Effects effects() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mainimage::glsl
