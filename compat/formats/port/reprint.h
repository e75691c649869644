// Applies edits of preprocessed tokens to the original source text, preserving comments, macros and layout.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compat/glsl/parse/preprocessor.h"
#include "compat/glsl/rewrite/edits.h"

namespace mainimage::porting {

/// How to print macros whose tokens are edited, from the most readable way to the most reliable.
enum class MacroHandling {
  Edited,    // Edit the definition or argument if all uses agree, and otherwise expand.
  Expanded,  // Expand each use that has an edit.
  Removed    // Expand every use, and remove all directives and inactive code.
};

inline constexpr std::array kMacroHandlings = {MacroHandling::Edited, MacroHandling::Expanded,
                                               MacroHandling::Removed};

/// Returns the position of each of a program's tokens among those that the steps of `trace` make, or kNone.
/// They differ where a whole fragment shader has lost tokens such as layout(...), or gained a `uniform` for
/// each member of a block.
[[nodiscard]] std::vector<int> positionsInTrace(const glsl::PreprocessorTrace& trace,
                                                const glsl::Tokens& tokens);

class Reprinter {
 public:
  /// `edits` has one entry for each token that the steps of `trace` make. Both must outlive this.
  Reprinter(const glsl::PreprocessorTrace& trace, std::span<const glsl::TokenEdit> edits);

  /// Returns the edited pieces. Inserted text may expand as a macro, so check them with roundTrips().
  [[nodiscard]] std::vector<std::string> print(MacroHandling macros) const;

  /// Whether preprocessing `pieces` gives exactly the edited tokens.
  [[nodiscard]] bool roundTrips(std::span<const std::string> pieces,
                                const glsl::PreprocessorOptions& options) const;

 private:
  using Changes = std::map<int, std::string>;  // The key is the offset of the token to replace.

  [[nodiscard]] std::map<int, std::optional<glsl::TokenEdit>> agreedEdits() const;
  [[nodiscard]] std::string laidOut(int offset, const glsl::TokenEdit& edit) const;
  void eraseUnread(Changes& changes) const;
  [[nodiscard]] std::string applied(const Changes& changes, std::size_t start, std::size_t end) const;

  std::string text_;               // The pieces, as glsl::Token::offset counts them.
  std::vector<std::size_t> ends_;  // The offset at which each piece ends.
  const glsl::PreprocessorTrace& trace_;
  std::span<const glsl::TokenEdit> edits_;
};

}  // namespace mainimage::porting
