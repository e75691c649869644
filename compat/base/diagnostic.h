// What went wrong, as data. The terminal, the overlay and --json print the same values.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace mainimage {

enum class Severity { Note, Warning, Error };

/// A line of the author's own text.
struct Location {
  std::string file;  // A file's name, or a tab of the site's editor such as "Common".
  int line = 0;      // From 1; 0 where no line is to blame.
  std::string text;  // That line, for showing.
};

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string id;  // Stable, for programs: "undeclared-name".
  std::string message;
  std::string pass;  // Empty where no pass is to blame.
  Location location;
};

using Diagnostics = std::vector<Diagnostic>;

void append(Diagnostics& diagnostics, const Diagnostics& more);

/// Whether one of `diagnostics` has the same id and line, as happens when several passes share code.
[[nodiscard]] bool isReported(const Diagnostics& diagnostics, const Diagnostic& diagnostic);

/// Appends those of `more` that are not reported yet.
void appendUnreported(Diagnostics& diagnostics, const Diagnostics& more);

[[nodiscard]] const char* nameOf(Severity severity);

/// The message with its place and the offending line, safe to print on a terminal. No final newline.
[[nodiscard]] std::string describe(const Diagnostic& diagnostic);

/// The base of everything that we throw at a user.
class Error : public std::runtime_error {
 public:
  /// `diagnostics` must not be empty.
  explicit Error(Diagnostics diagnostics);
  Error(std::string id, std::string message);

  [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }

 private:
  Diagnostics diagnostics_;
};

/// The shader's code is wrong.
class ShaderError : public Error {
 public:
  using Error::Error;
};

/// An input, or an option, cannot be read or used.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The machine let us down: no driver, a full disk, a dead encoder.
class SystemError : public Error {
 public:
  using Error::Error;
};

}  // namespace mainimage
