// A description of the command line, from which the man page and the shell completions are generated.
#pragma once

#include <string>
#include <vector>

namespace mainimage::manual {

/// How a shell completes a value.
enum class Completion { Nothing, Words, Folders, Paths };

struct Value {
  std::string name;  // For example "FILE". It is empty if `words` lists all the values.
  std::vector<std::string> words;
  std::string defaultValue;

  [[nodiscard]] Completion completion() const;
  /// Returns the name, or else the words separated by bars.
  [[nodiscard]] std::string label() const;
};

/// An option, or an operand if it has no names.
struct Argument {
  std::vector<std::string> names;  // These include the dashes.
  bool takesValue = false;
  Value value;
  bool isRequired = false;
  bool repeats = false;
  std::string help;

  /// Returns the help text, with the default or a remark that the option is required.
  [[nodiscard]] std::string fullHelp() const;
  /// Returns the help text's first line.
  [[nodiscard]] std::string briefHelp() const { return help.substr(0, help.find('\n')); }
};

struct CommandHelp {
  std::string name;
  std::string summary;
  std::vector<Argument> operands;
  std::vector<Argument> options;
  std::string remarks;
  std::vector<std::string> examples;

  /// Takes the remarks and the examples from the footer of --help.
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

}  // namespace mainimage::manual
