// A diagnostic is data, so the terminal, the overlay and --json print the same values.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace mainimage {

enum class Severity { Note, Warning, Error };

/// A line of the shader's source, as its author wrote it.
struct Location {
  std::string file;  // A file name, or a tab of Shadertoy's editor such as "Common".
  int line = 0;      // This counts from 1, and is 0 if no line is at fault.
  std::string text;  // The text of that line.

  bool operator==(const Location&) const = default;
};

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string id;  // A stable name for scripts, such as "undeclared-name".
  std::string message;
  std::string pass;  // This is empty if no pass is at fault.
  Location location;

  bool operator==(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

void append(Diagnostics& diagnostics, const Diagnostics& more);

/// Whether one of `diagnostics` has the same id and line, as happens when several passes share code.
[[nodiscard]] bool isReported(const Diagnostics& diagnostics, const Diagnostic& diagnostic);

/// Appends those of `more` that are not reported yet.
void appendUnreported(Diagnostics& diagnostics, const Diagnostics& more);

[[nodiscard]] const char* nameOf(Severity severity);

/// Formats the message with its location and source line. It is safe for a terminal, and has no final
/// newline.
[[nodiscard]] std::string describe(const Diagnostic& diagnostic);

/// The base class of every exception whose message is meant for the user.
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

/// The system failed, as with a missing driver, a full disk or a crashed encoder.
class SystemError : public Error {
 public:
  using Error::Error;
};

}  // namespace mainimage
