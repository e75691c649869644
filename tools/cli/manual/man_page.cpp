#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compat/base/text.h"
#include "tools/cli/manual/reference.h"

namespace mainimage::manual {
namespace {

constexpr const char* kClosingSections = R"(.SH EXIT STATUS
0 for success; 1 if the shader's code is wrong or a port differs; 2 for wrong usage, unreadable input or a
system failure; 3 if a comparison is inconclusive.
.SH SEE ALSO
The manual in \fIshare/doc/mainimage/docs\fR, where \fIcommand\-line.md\fR lists the files and the environment,
and the shaders in \fIshare/mainimage/samples\fR, both under the prefix of the installation, such as \fI/usr\fR.
)";

/// Escapes one line, so that roff neither runs it as a request nor substitutes typographic characters.
std::string roffOf(std::string_view text) {
  return (text.starts_with('.') ? "\\&" : "") +
         absl::StrReplaceAll(std::string(text),
                             {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"~", "\\(ti"}});
}

std::string roffLinesOf(const std::string& text) {
  std::string roff;
  for (const std::string_view line : splitLines(text)) {
    if (!trim(line).empty()) roff += roffOf(trim(line)) + "\n.br\n";
  }
  return roff;
}

std::string formOf(const Argument& argument) {
  std::string form;
  if (!argument.names.empty())
    form = "\\fB" + roffOf(fmt::to_string(fmt::join(argument.names, ", "))) + "\\fR";
  if (argument.takesValue)
    form += fmt::format("{}\\fI{}\\fR", form.empty() ? "" : " ", roffOf(argument.value.label()));
  return form;
}

std::string synopsisOf(const CommandHelp& command) {
  std::string line = fmt::format("\\fBmainimage {}\\fR", roffOf(command.name));
  for (const Argument& operand : command.operands) {
    const std::string form = formOf(operand) + (operand.repeats ? "..." : "");
    line += operand.isRequired ? ' ' + form : " [" + form + ']';
  }
  for (Argument option : command.options) {
    option.names.resize(1);
    if (option.isRequired) line += ' ' + formOf(option);
  }
  return line + " [\\fIOPTION\\fR...]\n.br\n";
}

std::string detailsOf(const CommandHelp& command) {
  std::string text =
      roffLinesOf(command.summary + (command.summary.ends_with('.') ? "\n" : ".\n") + command.remarks);
  for (const auto* arguments : {&command.operands, &command.options}) {
    for (const Argument& argument : *arguments)
      text += ".TP\n" + formOf(argument) + '\n' + roffLinesOf(argument.fullHelp());
  }
  text += ".PP\nExamples:\n.RS 2\n";
  for (const std::string& example : command.examples) text += roffLinesOf(example);
  return text + ".RE\n";
}

}  // namespace

std::string manPage(const Reference& reference) {
  std::string page = fmt::format(
      ".TH MAINIMAGE 1 \"\" \"mainimage {}\" \"User Commands\"\n.nh\n.ad l\n"
      ".SH NAME\nmainimage \\- play and render ShaderToy shaders\n.SH SYNOPSIS\n",
      reference.version);
  for (const CommandHelp& command : reference.commands) page += synopsisOf(command);
  page += ".SH DESCRIPTION\n" + detailsOf(reference.program) + ".SH COMMANDS\n";
  for (const CommandHelp& command : reference.commands)
    page += fmt::format(".SS {}\n{}", roffOf(command.name), detailsOf(command));
  return page + kClosingSections;
}

}  // namespace mainimage::manual
