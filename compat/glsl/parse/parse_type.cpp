#include <fmt/format.h>

#include <algorithm>

#include "compat/base/limits.h"
#include "compat/base/pattern.h"
#include "compat/glsl/parse/parser.h"

namespace mainimage::glsl {
namespace {

bool isPrecision(const Token& token) {
  return token.is("lowp") || token.is("mediump") || token.is("highp");
}

}  // namespace

std::optional<Type> Parser::typeNamed(const Token& token) const {
  if (token.kind != TokenKind::Name) return std::nullopt;
  const Scopes::Symbol* symbol = scopes_.find(token.text);
  if (symbol == nullptr) return builtinType(token.text);
  return symbol->isStruct ? std::optional(Type{.base = BaseType::Struct, .structure = symbol->index})
                          : std::nullopt;
}

bool Parser::atQualifier() const {
  const Token& token = peek();
  if (token.is("flat") || token.is("smooth") || token.is("centroid") || token.is("invariant")) {
    return peek(1).kind == TokenKind::Name && !typeNamed(token);
  }
  return isPrecision(token) || token.is("const") || token.is("uniform") || token.is("in") ||
         token.is("out") || token.is("inout");
}

bool Parser::atDeclaration() const {
  if (atQualifier() || peek().is("struct")) return true;
  if (peek().kind != TokenKind::Name) return false;
  // Two names in a row can only be a declaration, and this gives a better message for a misspelt type.
  if (!typeNamed(peek())) return peek(1).kind == TokenKind::Name && scopes_.find(peek().text) == nullptr;
  int ahead = 1;
  for (int depth = 0; (depth > 0 || peek(ahead).is("[")) && peek(ahead).kind != TokenKind::End; ++ahead) {
    depth += peek(ahead).is("[") ? 1 : peek(ahead).is("]") ? -1 : 0;
  }
  return !peek(ahead).is("(");
}

Parser::Qualifiers Parser::parseQualifiers() {
  Qualifiers qualifiers;
  for (; atQualifier(); ++at_) {
    const Token& token = peek();
    if (isPrecision(token)) program_.ignoredSpans.push_back({at_, at_});
    if (token.is("const")) qualifiers.isConst = true;
    if (token.is("uniform")) qualifiers.storage = Storage::Uniform;
    if (token.is("in")) qualifiers.storage = Storage::Input;
    if (token.is("inout")) qualifiers.direction = Direction::InOut;
    if (token.is("out")) {
      qualifiers.storage = Storage::Output;
      qualifiers.direction = Direction::Out;
    }
  }
  return qualifiers;
}

Type Parser::parseType() {
  if (peek().is("struct")) return parseArraySize(parseStruct());
  const std::optional<Type> type = typeNamed(peek());
  if (!type) {
    if (peek().kind != TokenKind::Name) failExpecting("a type");
    static const Pattern ofDesktop(
        R"((double|d(vec|mat)[2-4x]+|[iu]?(sampler|image)([123]D|Cube|Buffer)\w*)\z)");
    const char* reason = ofDesktop.matchAt(peek().text) ? "a type that mainimage supports" : "a type";
    fail("unknown-type", fmt::format("'{}' is not {}.", peek().text, reason), at_);
  }
  if (type->base == BaseType::Struct) program_.roles[at_] = Role::Struct;
  ++at_;
  return parseArraySize(*type);
}

Type Parser::parseStruct() {
  const NestingGuard guard(depth_, peek().place);
  Struct structure{.keyword = expect("struct"), .isAnonymous = peek().is("{")};
  if (!structure.isAnonymous) program_.roles[expectName()] = Role::Struct;
  // The generated name starts with a digit, so it cannot clash with a name in the shader.
  structure.name = structure.isAnonymous ? std::to_string(structure.keyword) : textOf(at_ - 1);
  expect("{");
  int size = 0;
  while (!accept("}")) {
    parseQualifiers();
    const Type listType = parseType();
    do {
      const int name = expectName();
      program_.roles[name] = Role::Member;
      structure.fields.push_back({textOf(name), parseArraySize(listType)});
      checkLimit(std::ssize(structure.fields), limits::kMaxListLength, "members of a struct");
      const Type& type = structure.fields.back().type;
      structure.componentCount += static_cast<int>(program_.componentCount(type));
      structure.holdsOnlyNumbers &= program_.holdsOnlyNumbers(type);
      size += static_cast<int>(sizeOf(type));
      checkSize({.base = BaseType::Float, .arraySize = size});
      if (const int inner = listType.structure; inner != kNone) {
        structure.depth = std::max(structure.depth, program_.structs[inner].depth + 1);
      }
    } while (accept(","));
    expect(";");
  }
  checkNesting(structure.depth, peek().place);
  if (structure.fields.empty()) fail("syntax", "A struct needs at least one member.", at_ - 1);

  const int index = static_cast<int>(program_.structs.size());
  if (!scopes_.declare(structure.name, {.isStruct = true, .index = index})) {
    fail("redefinition", fmt::format("'{}' is already defined.", structure.name), structure.keyword);
  }
  structSizes_.push_back(size);
  program_.structs.push_back(std::move(structure));
  return {.base = BaseType::Struct, .structure = index};
}

Type Parser::parseArraySize(Type type) {
  if (!accept("[")) return type;
  if (type.isArray()) fail("syntax", "GLSL ES 3.00 has no arrays of arrays.", at_ - 1);
  type.arraySize = kNone;
  if (!peek().is("]")) {
    const Expression& size = program_.expressions[parseAssignment()];
    if (size.value && size.type.isScalar() && size.value->front() >= 1) {
      type.arraySize =
          static_cast<int>(std::min<double>(size.value->front(), limits::kMaxVariableComponents + 1));
    }
  }
  expect("]");
  checkSize(type);
  return parseArraySize(type);
}

std::int64_t Parser::sizeOf(const Type& type) const {
  const std::int64_t element =
      type.base == BaseType::Struct ? structSizes_[type.structure] : std::int64_t{type.rows} * type.columns;
  return element * std::max(type.arraySize, 1);
}

void Parser::checkSize(const Type& type) const {
  checkLimit(sizeOf(type), limits::kMaxVariableComponents, "numbers in one variable");
}

}  // namespace mainimage::glsl
