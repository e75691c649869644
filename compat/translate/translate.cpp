#include "compat/translate/translate.h"

#include <fmt/core.h>

#include <algorithm>

#include "compat/base/limits.h"
#include "compat/glsl/builtins.h"
#include "compat/parse/parse.h"
#include "compat/rewrite/rewrites.h"
#include "compat/translate/entry_point.h"
#include "compat/translate/prelude.h"

namespace mainimage {
namespace {

using glsl::kNone;

glsl::Program parsePass(const Shader& shader, const Pass& pass) {
  const std::string prelude = preludeOf(pass);
  std::vector<std::string_view> pieces = {prelude};
  std::size_t bytes = 0;
  for (const Code* code : {&shader.common, &pass.code}) {
    for (const CodePiece& piece : *code) bytes += pieces.emplace_back(piece.text).size();
  }
  if (bytes > limits::kCodeBytes) {
    throw glsl::CodeError("too-large",
                          fmt::format("the code is over the limit of {} MiB", limits::kCodeBytes >> 20), {});
  }
  const auto parse = [&] {
    return glsl::parse(glsl::preprocess(pieces, sitePreprocessorOptions(pass.kind)), 1);
  };
  glsl::Program program = parse();
  if (findEntryPoint(program, pass.kind) != kNone) return program;
  pieces.emplace_back(kOldFooter);
  return parse();
}

std::set<int> functionsThatRun(const glsl::Program& program, int entry) {
  std::vector<int> roots = {entry};
  for (const glsl::Expression& expression : program.expressions) {
    if (expression.kind == glsl::ExpressionKind::Call && expression.function == kNone)
      roots.push_back(expression.symbol);
  }
  return program.reachableFrom(roots);
}

StageNeeds needsOf(const glsl::Program& program, int entry) {
  const std::set<int> running = functionsThatRun(program, entry);
  StageNeeds needs;
  for (const glsl::Statement& statement : program.statements) {
    if (statement.kind != glsl::StatementKind::Discard || !running.contains(statement.function)) continue;
    needs.discards = true;
    needs.discardsBelowEntry |= statement.function != entry;
  }
  for (const glsl::Expression& call : program.expressions) {
    if (call.function != kNone && !running.contains(call.function)) continue;
    if (call.kind == glsl::ExpressionKind::Call && program.functions[call.symbol].body == kNone) {
      throw glsl::CodeError("undefined-function",
                            fmt::format("function '{}' has no body", program.keyText(call)),
                            program.tokens[call.keyToken].place);
    }
    if (call.builtin == nullptr) continue;
    const int beforeBias = call.builtin->argumentsBeforeBias;
    needs.implicitMipLevel |= beforeBias > 0;
    needs.derivatives |=
        call.builtin->isDerivative || (beforeBias > 0 && std::ssize(call.operands) > beforeBias);
  }
  return needs;
}

std::vector<DeclaredUniform> uniformsOf(const glsl::Program& program) {
  std::vector<DeclaredUniform> uniforms;
  for (const glsl::Variable& variable : program.variables) {
    if (variable.storage != glsl::Storage::Uniform || variable.isFromPrelude) continue;
    uniforms.push_back({variable.name, program.describe(variable.type),
                        static_cast<int>(program.componentCount(variable.type))});
  }
  return uniforms;
}

TranslatedPass rewrite(const glsl::Program& program, PassKind kind) {
  const int entry = findEntryPoint(program, kind);
  if (entry == kNone) {
    throw glsl::CodeError("no-entry-point", fmt::format("the code does not define {}", entrySignature(kind)),
                          {});
  }
  glsl::Edits edits(program);
  dropPrecisions(program, edits);
  dropUncalledPrototypes(program, edits);
  nameParameters(program, edits);
  updateOldSpellings(program, edits);
  zeroVariables(program, edits);
  zeroOutParameters(program, edits);
  addMissingReturns(program, edits);
  clampIndices(program, edits);
  foldUndefinedConstants(program, edits);
  wrapFragmentOnlyCode(program, edits);
  const std::vector<std::string> initializers = deferGlobalInitializers(program, edits);

  glsl::PrintedCode printed = edits.print();
  return {.body = printed.text + shadeFunction(program.functions[entry], kind, initializers),
          .lines = std::move(printed.lines),
          .needs = needsOf(program, entry),
          .uniforms = uniformsOf(program)};
}

}  // namespace

TranslatedPass translate(const Shader& shader, const Pass& pass) {
  try {
    return rewrite(parsePass(shader, pass), pass.kind);
  } catch (const glsl::CodeError& error) {
    throw ShaderError({{.id = error.id,
                        .message = error.what(),
                        .pass = nameOf(pass),
                        .location = locate(shader, pass, error.place)}});
  }
}

Location locate(const Shader& shader, const Pass& pass, glsl::Place place) {
  const std::size_t index = place.piece - 1;
  const std::size_t commonCount = shader.common.size();
  if (place.piece == 0 || index >= commonCount + pass.code.size()) return {};  // The prelude or the footer.
  return locate(index < commonCount ? shader.common[index] : pass.code[index - commonCount], place.line);
}

}  // namespace mainimage
