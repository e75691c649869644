#include "compat/portability/find_suspects.h"

#include <fmt/core.h>

#include "compat/portability/suspect_declarations.h"
#include "compat/portability/suspect_operations.h"
#include "compat/portability/syntax.h"
#include "compat/portability/unwritten.h"
#include "compat/translate/translate.h"

namespace mainimage {
namespace {

using glsl::kNone;

std::string nameOfLine(const Location& location, const Location& seenFrom) {
  return fmt::format("{}line {}", location.file == seenFrom.file ? "" : location.file + " ", location.line);
}

glsl::Suspect suspectRead(const Shader& shader, const Pass& pass, const HostedStage& stage,
                          const glsl::UnwrittenRead& read) {
  const glsl::Program& program = stage.program;
  const glsl::Variable& variable = program.variables[read.variable];
  int token = read.expression == kNone ? variable.declarator.first
                                       : program.expressions[read.expression].tokens.first;
  if (token == kNone || program.tokens[token].place.piece == 0)
    token = nameTokenOf(program, program.functions[stage.entry]);
  const Location used = locate(shader, pass, program.tokens[token].place);
  const Location declared =
      variable.name.empty() ? used : locate(shader, pass, program.tokens[variable.declarator.first].place);
  const bool isOutput = variable.storage == glsl::Storage::Output ||
                        variable.direction == glsl::Direction::Out || variable.isFromPrelude;
  const bool isElsewhere = declared.line != 0 && (declared.line != used.line || declared.file != used.file);
  return {.id = "uninitialised-variable",
          .message = fmt::format(
              "{}'{}'{} {} {}. WebGL starts it at 0, and other drivers with anything: {}",
              variable.direction == glsl::Direction::Out ? "the out parameter " : "", variable.name,
              isElsewhere ? fmt::format(" of {}", nameOfLine(declared, used)) : "",
              read.isCertain ? "is" : "may be",
              read.expression == kNone ? "left unwritten, wholly or in part" : "read before it is written",
              isOutput ? "set it at the start of the function" : "give it a value where it is declared"),
          .token = token,
          .standing = read.isCertain ? glsl::Standing::Warning : glsl::Standing::NoteUnlessShown,
          .variable = read.variable};
}

glsl::Suspects suspectZeros(const Shader& shader, const Pass& pass, const HostedStage& stage) {
  const glsl::Program& program = stage.program;
  glsl::Unwritten unwritten =
      findUnwritten(program, stage.entry, glsl::Rigour::Likely, pass.kind == PassKind::Image);
  unwritten.reads.resize(std::min(unwritten.reads.size(), kMostFindings));
  unwritten.missingReturns.resize(std::min(unwritten.missingReturns.size(), kMostFindings));
  glsl::Suspects suspects;
  for (const glsl::UnwrittenRead& read : unwritten.reads)
    suspects.push_back(suspectRead(shader, pass, stage, read));
  for (const int index : unwritten.missingReturns) {
    const glsl::Function& function = program.functions[index];
    suspects.push_back(
        {"missing-return",
         fmt::format("'{}' can reach its end without a return. WebGL then returns 0, other drivers "
                     "anything, and HLSL refuses it: end it with a return",
                     function.name),
         nameTokenOf(program, function)});
  }
  return suspects;
}

}  // namespace

glsl::Suspects findSuspects(const Shader& shader, const Pass& pass, const HostedStage& stage) {
  glsl::Suspects suspects = suspectZeros(shader, pass, stage);
  // The names and precisions of GLSL that was made from HLSL are not the author's.
  if (shader.dialect != "unity")
    std::ranges::move(suspectDeclarations(stage.program), std::back_inserter(suspects));
  std::ranges::move(suspectOperations(stage.program, stage.entry), std::back_inserter(suspects));
  // The prelude and the footer are ours.
  const auto pieceCount = std::ssize(piecesOf(shader, pass));
  std::erase_if(suspects, [&](const glsl::Suspect& suspect) {
    const int piece = stage.program.tokens[suspect.token].place.piece;
    return piece == 0 || piece > pieceCount;
  });
  std::ranges::stable_sort(suspects, {}, &glsl::Suspect::token);
  return suspects;
}

Diagnostics findRelianceOnZeros(const Shader& shader, const Pass& pass) {
  Diagnostics diagnostics;
  for (const HostedStage& stage : parseStages(shader, pass)) {
    for (const glsl::Suspect& suspect : suspectZeros(shader, pass, stage))
      diagnostics.push_back(diagnosticOf(suspect, shader, pass, stage.program.tokens[suspect.token].place));
  }
  return diagnostics;
}

Diagnostic diagnosticOf(const glsl::Suspect& suspect, const Shader& shader, const Pass& pass,
                        glsl::Place place) {
  return {suspect.standing == glsl::Standing::Warning ? Severity::Warning : Severity::Note, suspect.id,
          suspect.message, nameOf(pass), locate(shader, pass, place)};
}

}  // namespace mainimage
