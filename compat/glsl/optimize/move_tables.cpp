#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <map>

#include "compat/glsl/analysis/foldable.h"
#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/optimize/optimizations.h"
#include "compat/glsl/rewrite/names.h"
#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {
namespace {

// llvmpipe reads a uniform array faster than a texture, and as fast as its own constants. It has room for
// 16,384 words. On a GPU, tables stay as they are until they come near NVIDIA's limit.
constexpr std::size_t kMaxWordsInUniforms = 16'000;
constexpr int kMinMovedLengthOnLlvmpipe = 1000;
constexpr int kMinMovedLengthOnGpu = 4000;

constexpr const char* kReadWordOfArray = "uniform uint {0}[{1}]; uint mi_word(int i) {{ return {0}[i]; }}";
constexpr const char* kReadWordOfTexture =
    "uniform highp usampler2D {0}; "
    "uint mi_word(int i) {{ return texelFetch({0}, ivec2(i & {1}, i >> {2}), 0).x; }}";

/// Whether the expression is valid, and gives the same bits on every driver. Arithmetic on floats may not.
bool isExactData(const Program& program, const Expression& expression) {
  if (!expression.value || expression.isUndefinedFold || !expression.type.isNumeric()) return false;
  std::int64_t given = 0;
  for (const int operand : expression.operands) {
    if (!isExactData(program, program.expressions[operand])) return false;
    given += program.componentCount(program.expressions[operand].type);
  }
  switch (expression.kind) {
    case ExpressionKind::Literal:
    case ExpressionKind::Parenthesized:
    case ExpressionKind::Prefix: return true;
    case ExpressionKind::Constructor: return given == 1 || given == program.componentCount(expression.type);
    case ExpressionKind::Binary:
      return expression.type.base != BaseType::Float &&
             program.operand(expression, 0).type == expression.type &&
             program.operand(expression, 1).type == expression.type;
    case ExpressionKind::Variable: {
      // A chain of names is not followed, since it could be of any length.
      const Expression& source = program.expressions[program.variables[expression.symbol].initializer];
      return expression.type.base != BaseType::Float || source.kind == ExpressionKind::Literal;
    }
    default: return false;
  }
}

bool looksLikeTable(const Program& program, const Variable& variable) {
  if (variable.type.arraySize < kMinTableLength || variable.initializer == kNone) return false;
  if (variable.storage != Storage::Global && variable.storage != Storage::Local) return false;
  const Expression& list = program.expressions[variable.initializer];
  // In `float[64] a = ..., b = ...`, the size belongs to both names.
  const bool sharesSize =
      variable.listType.isArray() && (!program.tokens[variable.declarator.first - 1].is("]") ||
                                      !program.tokens[list.tokens.last + 1].is(";"));
  return !sharesSize && list.kind == ExpressionKind::Constructor && list.type == variable.type &&
         std::ssize(list.operands) == variable.type.arraySize &&
         std::ranges::all_of(list.operands, [&](int index) {
           const Expression& element = program.expressions[index];
           return element.type == variable.type.element() && isExactData(program, element);
         });
}

bool isMovableRead(const Program& program, const Expression& read, const std::vector<bool>& isFoldable) {
  if (read.kind != ExpressionKind::Index) return read.kind == ExpressionKind::Length;
  const Expression& index = program.operand(read, 1);
  if (index.type != Type{BaseType::Int} && index.type != Type{BaseType::Uint}) return false;
  if (!index.isConstant) return !isFoldable[read.operands[1]];
  return index.value && index.value->front() >= 0 &&
         index.value->front() < program.operand(read, 0).type.length();
}

/// Maps each table to the expressions that index it or ask for its length. It has no other uses.
std::map<int, std::vector<int>> findTables(const Program& program) {
  std::map<int, std::vector<int>> tables;
  for (int index = 0; index < std::ssize(program.variables); ++index) {
    if (looksLikeTable(program, program.variables[index])) tables[index];
  }
  if (tables.empty()) return {};
  const std::vector<std::vector<int>> writes = findWrites(program);
  const std::vector<bool> isFoldable = findFoldableExpressions(program);
  std::vector<int> otherUses(program.variables.size());
  for (int index = 0; index < std::ssize(program.expressions); ++index) {
    const Expression& expression = program.expressions[index];
    if (expression.kind == ExpressionKind::Variable) ++otherUses[expression.symbol];
    if (expression.operands.empty() || program.operand(expression, 0).kind != ExpressionKind::Variable)
      continue;
    const auto table = tables.find(program.operand(expression, 0).symbol);
    if (table == tables.end() || !isMovableRead(program, expression, isFoldable)) continue;
    table->second.push_back(index);
    --otherUses[table->first];
  }
  std::erase_if(
      tables, [&](const auto& table) { return otherUses[table.first] > 0 || !writes[table.first].empty(); });
  return tables;
}

std::uint32_t wordOf(BaseType base, double value) {
  return base == BaseType::Float ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                 : static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
}

/// Writes the function that reads one element. The table's words start at `start`.
std::string defineTableReader(const std::string& name, const Type& element, std::size_t start) {
  const int count = element.rows * element.columns;
  std::vector<std::string> components;
  components.reserve(count);
  for (int i = 0; i < count; ++i) {
    components.push_back(fmt::format("{}(mi_word({} * i + {}))",
                                     element.base == BaseType::Float ? "uintBitsToFloat" : "", count,
                                     start + i));
  }
  return fmt::format("{0} {1}(int i) {{ return {0}({2}); }}", keywordOf(element), name,
                     fmt::join(components, ", "));
}

void rewriteTableRead(const Program& program, const Variable& table, const Expression& read,
                      const std::string& reader, Edits& edits) {
  const int name = read.tokens.first;
  if (edits.at(name).text != mangledName(table)) return;  // It is inside a constant that has been folded.
  if (read.kind == ExpressionKind::Length)
    return edits.replace(read.tokens, std::to_string(table.type.arraySize));
  if (const Expression& index = program.operand(read, 1); index.isConstant) {
    const Expression& list = program.expressions[table.initializer];
    const Expression& element = program.operand(list, static_cast<std::size_t>(index.value->front()));
    return edits.replace(read.tokens, spellConstant(element.type, *element.value));
  }
  edits.replace({name, read.keyToken}, reader + "(int(");
  edits.replace({read.tokens.last, read.tokens.last}, "))");
}

/// Turns the table into one unused element, since its declaration may have other names.
void shrinkTable(const Program& program, const Variable& table, Edits& edits) {
  int first = table.declarator.first;
  for (int depth = 0; table.listType.isArray() && (first == table.declarator.first || depth > 0);) {
    const Token& token = program.tokens[--first];
    depth += token.is("]") ? 1 : token.is("[") ? -1 : 0;
  }
  edits.replace({first, program.expressions[table.initializer].tokens.last},
                fmt::format("{} = {}", mangledName(table), zeroValue(program, table.type.element())));
}

}  // namespace

std::vector<std::uint32_t> moveTables(const Program& program, Edits& edits, bool isForLlvmpipe) {
  const std::map<int, std::vector<int>> tables = findTables(program);
  int totalLength = 0;
  for (const auto& [table, reads] : tables) totalLength += program.variables[table].type.arraySize;
  if (totalLength < (isForLlvmpipe ? kMinMovedLengthOnLlvmpipe : kMinMovedLengthOnGpu)) return {};

  std::vector<std::uint32_t> words;
  std::string readers;
  for (const auto& [index, reads] : tables) {
    const Variable& table = program.variables[index];
    const std::string reader = fmt::format("mi_table{}", index);
    readers += defineTableReader(reader, table.type.element(), words.size());
    for (const int element : program.expressions[table.initializer].operands) {
      for (const double value : *program.expressions[element].value)
        words.push_back(wordOf(table.type.base, value));
    }
    for (const int read : reads) rewriteTableRead(program, table, program.expressions[read], reader, edits);
    shrinkTable(program, table, edits);
  }
  if (isForLlvmpipe && words.size() <= kMaxWordsInUniforms) {
    edits.insertBefore(0, fmt::format(kReadWordOfArray, kTablesUniform, words.size()));
  } else {
    edits.insertBefore(0, fmt::format(kReadWordOfTexture, kTablesUniform, kTableWidth - 1,
                                      std::countr_zero(1U * kTableWidth)));
    words.resize((words.size() + kTableWidth - 1) / kTableWidth * kTableWidth);
  }
  edits.insertBefore(0, readers);
  return words;
}

}  // namespace mainimage::glsl
