#include "compat/glsl/emit/translate.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/emit/entry_point.h"
#include "compat/glsl/emit/loop_check.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/emit/storage_images.h"
#include "compat/glsl/optimize/optimizations.h"
#include "compat/glsl/parse/builtins.h"
#include "compat/glsl/rewrite/names.h"
#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage {
namespace {

using glsl::kNone;

constexpr int kMinSamplersOfStage = 16;  // Every driver allows this many.

void addNeeds(StageNeeds& needs, const glsl::Program& program, int entry) {
  const std::set<int> reachable = program.reachableFrom({entry});
  for (const glsl::Statement& statement : program.statements) {
    if (statement.kind != glsl::StatementKind::Discard || !reachable.contains(statement.function)) continue;
    needs.discards = true;
    needs.discardsBelowEntry |= statement.function != entry;
  }
  for (const glsl::Expression& call : program.expressions) {
    if (!reachable.contains(call.function)) continue;
    if (call.kind == glsl::ExpressionKind::Call && program.functions[call.symbol].body == kNone) {
      throw glsl::CodeError(
          "undefined-function",
          fmt::format("The function '{}' is declared, but has no body.", program.keyText(call)),
          program.tokens[call.keyToken].place);
    }
    needs.implicitMipLevel |= call.builtin != nullptr && call.builtin->argumentsBeforeBias > 0;
    needs.derivatives |= takesDerivatives(call);
  }
}

/// A named block was parsed as an anonymous struct.
void addBlockMembers(std::vector<DeclaredUniform>& uniforms, const glsl::Program& program) {
  std::map<int, std::size_t> firstMembers;  // The key is the struct.
  for (const glsl::Variable& block : program.variables) {
    if (block.storage != glsl::Storage::Uniform || block.isFromPrelude || block.type.isArray() ||
        block.type.base != glsl::BaseType::Struct || !program.structs[block.type.structure].isAnonymous ||
        !firstMembers.emplace(block.type.structure, uniforms.size()).second)
      continue;
    for (const glsl::Field& field : program.structs[block.type.structure].fields) {
      uniforms.push_back({.name = block.name + '.' + field.name,
                          .type = program.describe(field.type),
                          .components = static_cast<int>(program.componentCount(field.type)),
                          .place = program.tokens[block.declarator.first].place});
    }
  }
  if (firstMembers.empty()) return;
  for (const glsl::Expression& use : program.expressions) {
    if (use.kind != glsl::ExpressionKind::Member) continue;
    const auto first = firstMembers.find(program.operand(use, 0).type.structure);
    if (first != firstMembers.end()) uniforms[first->second + use.symbol].isUsed = true;
  }
}

void addUniforms(TranslatedPass& translated, const glsl::Program& program) {
  std::vector<DeclaredUniform>& uniforms = translated.uniforms;
  const std::vector<bool> isUsed = program.findUsedVariables();
  std::map<std::string, std::size_t> earlierStageUniforms;
  for (std::size_t index = 0; index < uniforms.size(); ++index)
    earlierStageUniforms.emplace(uniforms[index].name, index);
  for (std::size_t index = 0; index < program.variables.size(); ++index) {
    const glsl::Variable& variable = program.variables[index];
    if (variable.storage != glsl::Storage::Uniform) continue;
    if (isUsed[index] && !program.holdsOnlyNumbers(variable.type))
      translated.usedSamplers.push_back(variable.name);
    if (variable.isFromPrelude) continue;
    if (const auto earlier = earlierStageUniforms.find(variable.name);
        earlier != earlierStageUniforms.end()) {
      uniforms[earlier->second].isUsed |= isUsed[index];
      continue;
    }
    const auto initial =
        variable.initializer == kNone ? nullptr : program.expressions[variable.initializer].value;
    uniforms.push_back({variable.name, program.describe(variable.type),
                        static_cast<int>(program.componentCount(variable.type)), isUsed[index],
                        initial ? *initial : UniformValue(),
                        program.tokens[variable.declarator.first].place});
  }
  addBlockMembers(uniforms, program);
}

/// Returns what goes after the edited code.
glsl::Precomputation removeWork(const ParsedStage& stage, const StageNeeds& needs, const Pass& pass,
                                glsl::Edits& edits) {
  const glsl::Ranges ranges(stage.program);
  rotateLoops(stage.program, ranges, readsMipmaps(pass), edits);
  // A cubemap's uniforms change with each face. Terms know nothing of implicit conversions or storage images.
  const bool mayPrecompute = pass.kind != PassKind::Cubemap && !stage.isDesktop && !needs.storageImages;
  return mayPrecompute ? precomputeUniformWork(stage.program, ranges, stage.entry, edits)
                       : glsl::Precomputation();
}

/// Appends the rewritten stage to `translated`, and sets the stage's initializers.
void rewriteInto(TranslatedPass& translated, ParsedStage& stage, const Pass& pass,
                 const TranslateOptions& options) {
  const bool isHosted = pass.host.has_value();
  const glsl::Program& program = stage.program;
  const glsl::InitialValue initial = options.guarantees.initial;
  const Optimizations& optimizations = options.optimizations;
  glsl::Edits edits(program);
  if (options.firstRewrite) options.firstRewrite(program, edits);
  dropUncalledPrototypes(program, edits);
  nameParameters(program, edits);
  updateLegacySyntax(program, edits);
  zeroVariables(program, edits, initial);
  addMissingReturns(program, edits, initial);
  if (options.guarantees.clampsIndices) {
    clampIndices(program, edits);
  } else {
    wrapIndices(program, edits);
  }
  if (options.guarantees.foldsUndefinedConstants) foldUndefinedConstants(program, edits);
  wrapFragmentOnlyCode(program, edits);
  if (isHosted) privatizeInterface(program, edits, initial);
  if (isHosted) translated.needs.storageImages |= connectStorageImages(stage, edits);
  stage.initializers = zeroLongArrays(program, edits, initial);
  std::ranges::move(deferGlobalInitializers(program, edits), std::back_inserter(stage.initializers));

  if (optimizations.movesTables && channelCountOf(pass) < kMinSamplersOfStage)
    translated.tables = moveTables(program, edits, optimizations.isForLlvmpipe);
  if (options.lastRewrite) options.lastRewrite(program, edits);
  if (options.loopCheck != LoopCheck::None) instrumentLoops(stage, options.loopCheck, edits, translated);
  if (stage.isDesktop) makeConversionsExplicit(program, edits);
  glsl::Precomputation precomputation;
  if (optimizations.removesWork && optimizations.isForLlvmpipe && pass.kind != PassKind::Sound)
    precomputation = removeWork(stage, translated.needs, pass, edits);

  const glsl::PrintedCode printed = edits.print();
  translated.body += printed.text;
  translated.precomputation = {translated.body.size(), std::move(precomputation.statements)};
  translated.body += precomputation.code;
  translated.lines.insert(translated.lines.end(), printed.lines.begin(), printed.lines.end());
  addNeeds(translated.needs, program, stage.entry);
  addUniforms(translated, program);
}

TranslatedPass translateStages(const Pass& pass, bool isScripted, std::vector<ParsedStage> stages,
                               TranslateOptions options) {
  TranslatedPass translated;
  if (isScripted) options.optimizations = {};
  if (options.loopCheck != LoopCheck::None) {
    translated.maxIterations = maxIterationsOf(stages);
    options.loopCheck = neededLoopCheck(translated.maxIterations, options.loopCheck);
  }
  std::optional<ParsedStage> vertex;
  if (stages.size() > 1) {
    rewriteInto(translated, vertex.emplace(std::move(stages.back())), pass,
                {.guarantees = options.guarantees, .loopCheck = options.loopCheck});
    translated.body = glsl::withVertexNames(std::move(translated.body));
    if (isScripted) translated.vertexBody = translated.body + scriptedVertexMain(stages.front(), *vertex);
  }
  ParsedStage& fragment = stages.front();
  translated.operations = glsl::estimateOperations(fragment.program, fragment.entry);
  rewriteInto(translated, fragment, pass, options);
  if (isScripted) {
    translated.body += scriptedShadeFunction(fragment, vertex);
  } else if (pass.host) {
    translated.body += hostedShadeFunction(*pass.host, fragment, vertex);
  } else {
    translated.body +=
        shadeFunction(fragment.program.functions[fragment.entry], pass.kind, fragment.initializers);
  }
  if (options.loopCheck != LoopCheck::None) finishLoopCheck(options.loopCheck, translated);
  return translated;
}

}  // namespace

TranslatedPass translate(const Shader& shader, const Pass& pass, const TranslateOptions& options) {
  try {
    return translateStages(pass, shader.script != nullptr, parseStages(shader, pass), options);
  } catch (const glsl::CodeError& error) {
    throw toSourceErrors(error, shader, pass);
  }
}

RecoveredPass translateWithRecovery(const Shader& shader, const Pass& pass) {
  RecoveredPass recovered;
  std::vector<glsl::CodeError> errors;
  try {
    recovered.rest =
        translateStages(pass, shader.script != nullptr, parseStages(shader, pass, false, &errors), {});
  } catch (const ShaderError& error) {
    // After other errors, this one is either among them or follows from them.
    if (errors.empty()) recovered.errors = error.diagnostics();
  } catch (const glsl::CodeError& error) {
    if (errors.empty()) errors.push_back(error);
  }
  for (const glsl::CodeError& error : errors)
    appendUnreported(recovered.errors, toSourceErrors(error, shader, pass).diagnostics());
  return recovered;
}

bool readsMipmaps(const Pass& pass) {
  return std::ranges::any_of(pass.channels,
                             [](const Channel& channel) { return channel.sampler.filter == Filter::Mipmap; });
}

void wrapShade(TranslatedPass& translated, std::string_view inner, std::string_view code) {
  constexpr std::string_view kName = "mi_shade";
  translated.body.replace(translated.body.rfind(fmt::format("{}(", kName)), kName.size(), inner).append(code);
}

std::vector<const CodePiece*> piecesOf(const Shader& shader, const Pass& pass) {
  std::vector<const CodePiece*> pieces;
  const auto add = [&](const Code& code) {
    for (const CodePiece& piece : code) pieces.push_back(&piece);
  };
  add(shader.common);
  add(pass.code);
  if (pass.host) add(pass.host->vertex);
  return pieces;
}

Location locate(const Shader& shader, const Pass& pass, glsl::SourceLine place) {
  const std::vector<const CodePiece*> pieces = piecesOf(shader, pass);
  if (place.piece == 0 || place.piece > std::ssize(pieces)) return {};  // It is in the prelude or the footer.
  return locate(*pieces[place.piece - 1], place.line);
}

}  // namespace mainimage
