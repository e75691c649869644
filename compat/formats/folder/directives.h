// The lines of a file that are not GLSL: the directives of VS Code's Shader Toy extension, and "notes", which
// are our own directives written as comments. docs/reference/folder-format.md lists them and their limits.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "compat/model/shader.h"

namespace mainimage::folder {

constexpr std::string_view kNotePrefix = "// @mainimage ";
constexpr std::string_view kFileScheme = "file://";
constexpr int kFormatVersion = 1;
constexpr int kMaxDirectives = 10000;  // In one file, and in one pass with all that it includes.
constexpr int kMaxIncludes = 1000;     // In one pass, counting each time that a file adds code.
constexpr int kMaxIncludeDepth = 32;

/// Parses one directive or note from left to right. An error throws InputError with its line.
class Directive {
 public:
  /// `words` is what follows the "#" or the prefix of a note.
  Directive(Location location, std::string_view words, bool isNote);

  /// For example "include", "iChannel0" or "title".
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool isNote() const { return isNote_; }
  [[nodiscard]] const Location& location() const { return location_; }
  /// The N of iChannelN.
  [[nodiscard]] std::optional<int> channel() const;
  /// Returns the file that an #include, a channel or a pass names, or "" if there is none or it is malformed.
  [[nodiscard]] std::string namedFile() const;

  /// Consumes the given symbol or whole word if it comes next, and returns whether it did.
  bool take(std::string_view spelling);
  void expect(std::string_view spelling);
  [[nodiscard]] bool isAtString() const;
  [[nodiscard]] bool isAtWord() const;
  [[nodiscard]] bool isAtIncludedFile() const;
  /// `what` describes the expected value in an error message, as in "a file name".
  std::string takeString(std::string_view what);
  /// Takes the file name of an #include, which may be in quotes or in angle brackets.
  std::string takeIncludedFile();
  std::string takeWord(std::string_view what);
  double takeNumber();
  /// Consumes the rest of the line.
  std::string takeRest();
  void expectEnd();

  /// Fails if `count`, the number of this directive, is over the limit.
  void checkCount(int count) const;
  [[noreturn]] void fail(const std::string& message, const char* id = "bad-directive") const;
  [[nodiscard]] Diagnostic warning(const char* id, const std::string& message) const;

  bool isConditional = false;  // It stands between an #if and its #endif.

 private:
  [[nodiscard]] std::string_view rest() const { return std::string_view(words_).substr(at_); }
  void advance(std::size_t count);
  [[noreturn]] void failExpecting(std::string_view what) const;

  Location location_;
  std::string words_;
  std::size_t at_ = 0;
  bool isNote_;
  std::string name_;
};

using Part = std::variant<CodePiece, Directive>;

/// Splits a file into directives and the code between them. The code leaves out each directive's line and one
/// blank line after it, so that __LINE__ counts as it did on Shadertoy.
[[nodiscard]] std::vector<Part> splitAtDirectives(std::string_view text, const std::string& file,
                                                  int firstLine = 1);
[[nodiscard]] inline std::vector<Part> splitAtDirectives(const CodePiece& piece) {
  return splitAtDirectives(piece.text, piece.file, piece.firstLine);
}

/// Whether splitAtDirectives() would find any directive in the text.
[[nodiscard]] bool hasDirectives(std::string_view text);

/// Quotes `text` so that Directive::takeString reads it back.
[[nodiscard]] std::string inQuotes(const std::string& text);

/// Whether the file has the note "format", which marks it as written by writeFolder().
[[nodiscard]] bool hasFormatNote(const std::vector<Part>& parts);

}  // namespace mainimage::folder
