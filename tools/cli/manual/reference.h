// The command line as data, from which the man page and the shells' completions are written.
#pragma once

#include <string>
#include <vector>

namespace mainimage::manual {

/// What a shell can offer for a value.
enum class Completion { Nothing, Words, Folders, Paths };

struct Value {
  std::string name;  // Such as "FILE"; empty where `words` say it all.
  std::vector<std::string> words;
  std::string fallback;

  [[nodiscard]] Completion completion() const;
  /// The name, or else the words with bars between them.
  [[nodiscard]] std::string label() const;
};

/// An option, or an operand if it has no names.
struct Argument {
  std::vector<std::string> names;  // With their dashes.
  bool takesValue = false;
  Value value;
  bool isRequired = false;
  bool repeats = false;
  std::string help;

  /// The help, and the default or that it is required.
  [[nodiscard]] std::string wholeHelp() const;
  /// The help's first line.
  [[nodiscard]] std::string briefHelp() const { return help.substr(0, help.find('\n')); }
};

struct CommandHelp {
  std::string name;
  std::string summary;
  std::vector<Argument> operands;
  std::vector<Argument> options;
  std::string remarks;
  std::vector<std::string> examples;

  /// Takes the remarks and the examples from the end of a --help.
  void readFooter(const std::string& footer);
};

struct Reference {
  std::string version;
  CommandHelp program;
  std::vector<CommandHelp> commands;  // The first is the default.
};

[[nodiscard]] std::string manPage(const Reference& reference);
[[nodiscard]] std::string bashCompletion(const Reference& reference);
[[nodiscard]] std::string fishCompletion(const Reference& reference);
[[nodiscard]] std::string zshCompletion(const Reference& reference);

/// `text` with a backslash before each of `characters`.
[[nodiscard]] std::string withBackslashes(const std::string& text, std::string_view characters);

}  // namespace mainimage::manual
