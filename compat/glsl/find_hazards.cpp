#include "compat/glsl/find_hazards.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/glsl/analysis/hazard.h"
#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/analysis/uninitialized.h"
#include "compat/glsl/emit/translate.h"

namespace mainimage {
namespace {

using glsl::kNone;

std::string nameOfLine(const Location& location, const Location& seenFrom) {
  return fmt::format("{}line {}", location.file == seenFrom.file ? "" : location.file + " ", location.line);
}

glsl::Hazard hazardOfRead(const Shader& shader, const Pass& pass, const ParsedStage& stage,
                          const glsl::UninitializedRead& read) {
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
              "The {} '{}'{} {} {}. WebGL initializes it to 0, but other drivers do not. {}",
              variable.direction == glsl::Direction::Out ? "out parameter" : "variable", variable.name,
              isElsewhere ? fmt::format(" of {}", nameOfLine(declared, used)) : "",
              read.isCertain ? "is" : "may be",
              read.expression == kNone ? "left unwritten, wholly or in part" : "read before it is written",
              isOutput ? "Set it at the start of the function." : "Give it a value where it is declared."),
          .token = token,
          .policy = read.isCertain ? glsl::ReportPolicy::Warning : glsl::ReportPolicy::NoteUnlessImageChanges,
          .variable = read.variable};
}

glsl::Hazards findZeroHazards(const Shader& shader, const Pass& pass, const ParsedStage& stage) {
  const glsl::Program& program = stage.program;
  glsl::UninitializedUses uses =
      findUninitializedUses(program, stage.entry, glsl::Strictness::Likely, pass.kind == PassKind::Image);
  uses.reads.resize(std::min(uses.reads.size(), kMaxFindings));
  uses.missingReturns.resize(std::min(uses.missingReturns.size(), kMaxFindings));
  glsl::Hazards hazards;
  for (const glsl::UninitializedRead& read : uses.reads)
    hazards.push_back(hazardOfRead(shader, pass, stage, read));
  for (const int index : uses.missingReturns) {
    const glsl::Function& function = program.functions[index];
    hazards.push_back(
        {"missing-return",
         fmt::format("The function '{}' can reach its end without a return. WebGL then returns 0, other "
                     "drivers return anything, and HLSL refuses it. End it with a return.",
                     function.name),
         nameTokenOf(program, function)});
  }
  return hazards;
}

}  // namespace

glsl::Hazards findHazards(const Shader& shader, const Pass& pass, const ParsedStage& stage) {
  glsl::Hazards hazards = findZeroHazards(shader, pass, stage);
  // The names and precisions of GLSL that was made from HLSL are not the author's.
  if (!shader.traits.isCrossCompiled)
    std::ranges::move(findDeclarationHazards(stage.program), std::back_inserter(hazards));
  std::ranges::move(findOperationHazards(stage.program, stage.entry), std::back_inserter(hazards));
  // The user did not write the prelude or the footer.
  const auto pieceCount = std::ssize(piecesOf(shader, pass));
  std::erase_if(hazards, [&](const glsl::Hazard& hazard) {
    const int piece = stage.program.tokens[hazard.token].place.piece;
    return piece == 0 || piece > pieceCount;
  });
  std::ranges::stable_sort(hazards, {}, &glsl::Hazard::token);
  return hazards;
}

Diagnostics findRelianceOnZeros(const Shader& shader, const Pass& pass) {
  Diagnostics diagnostics;
  for (const ParsedStage& stage : parseStages(shader, pass)) {
    for (const glsl::Hazard& hazard : findZeroHazards(shader, pass, stage))
      diagnostics.push_back(diagnosticOf(hazard, shader, pass, stage.program.tokens[hazard.token].place));
  }
  return diagnostics;
}

Diagnostic diagnosticOf(const glsl::Hazard& hazard, const Shader& shader, const Pass& pass,
                        glsl::SourceLine place) {
  return {hazard.policy == glsl::ReportPolicy::Warning ? Severity::Warning : Severity::Note, hazard.id,
          hazard.message, nameOf(pass), locate(shader, pass, place)};
}

}  // namespace mainimage
