#include <fmt/format.h>

#include "compat/base/limits.h"
#include "compat/glsl/parse/parser.h"

namespace mainimage::glsl {

void Parser::parseGlobal() {
  const int first = statementStart_ = at_;
  if (accept(";")) return program_.ignoredSpans.push_back({first, first});
  if (acceptPrecisionStatement()) return;
  const Qualifiers qualifiers = parseQualifiers();
  const Type type = parseType();
  if (peek().kind == TokenKind::Name && peek(1).is("(")) return parseFunction(first, type);
  parseDeclarators(qualifiers, type, qualifiers.storage.value_or(Storage::Global));
  expect(";");
}

bool Parser::acceptPrecisionStatement() {
  const int first = at_;
  if (!accept("precision")) return false;
  parseQualifiers();
  if (peek().kind != TokenKind::Name) failExpecting("a type");
  ++at_;
  program_.ignoredSpans.push_back({first, expect(";")});
  return true;
}

std::vector<int> Parser::parseDeclarators(const Qualifiers& qualifiers, const Type& type, Storage storage) {
  std::vector<int> variables;
  if (peek().is(";")) return variables;
  // "float, x;" is legal, and golfed macros use it.
  if (peek().is(",")) ++at_;
  do {
    const int name = expectName();
    Variable variable{.name = textOf(name),
                      .type = parseArraySize(type),
                      .storage = storage,
                      .isConst = qualifiers.isConst,
                      .declarator = {name, at_ - 1},
                      .listType = type};
    if (accept("=")) {
      variable.initializer = parseInitializer(variable.type);
      const Expression& initializer = program_.expressions[variable.initializer];
      if (variable.type.arraySize == kNone && initializer.type.isArray()) {
        variable.type.arraySize = initializer.type.arraySize;
      }
      if (variable.isConst && variable.type == initializer.type) variable.value = initializer.value;
    }
    variables.push_back(declare(std::move(variable)));
  } while (accept(","));
  return variables;
}

/// A list in braces, which desktop GLSL 4.20 allows, is parsed as a constructor of the declared type.
int Parser::parseInitializer(Type type) {
  const int first = at_;
  if (!accept("{")) return parseAssignment();
  const NestingGuard guard(depth_, peek().place);
  std::vector<int> parts;
  do {
    Type part = type.element();
    if (type.base == BaseType::Struct && !type.isArray()) {
      const std::vector<Field>& fields = program_.structs[type.structure].fields;
      if (parts.size() < fields.size()) part = fields[parts.size()].type;
    }
    parts.push_back(parseInitializer(part));
    checkLimit(std::ssize(parts), limits::kMaxVariableComponents, "arguments");
    if (peek().is(",") && peek(1).is("}")) program_.ignoredSpans.push_back({at_, at_});
  } while (accept(",") && !peek().is("}"));
  expect("}");
  if (type.base == BaseType::Unknown) fail("syntax", "This list has more parts than its type.", first);
  if (type.arraySize == kNone) type.arraySize = static_cast<int>(parts.size());
  checkSize(type);
  return add({.kind = ExpressionKind::Constructor,
              .tokens = {first},
              .keyToken = first,
              .operands = parts,
              .type = type});
}

int Parser::declare(Variable variable) {
  const int index = static_cast<int>(program_.variables.size());
  if (const int name = variable.declarator.first; name != kNone) {
    if (!scopes_.declare(variable.name, {.index = index})) {
      fail("redefinition", fmt::format("'{}' is already defined.", variable.name), name);
    }
    variable.isFromPrelude = isInPrelude(name);
    program_.roles[name] = roleOf(variable);
  }
  declaredSize_ += sizeOf(variable.type);
  checkLimit(declaredSize_, limits::kMaxDeclaredComponents, "numbers in all variables together");
  program_.variables.push_back(std::move(variable));
  return index;
}

void Parser::parseFunction(int firstToken, const Type& returnType) {
  const int name = expectName();
  program_.roles[name] = Role::Function;
  scopes_.open();
  const std::vector<int> parameters = parseParameters();
  const int index = declareFunction(name, returnType, parameters);
  if (accept(";")) {
    program_.functions[index].prototypes.push_back({firstToken, at_ - 1});
  } else {
    if (!peek().is("{")) failExpecting("'{'");
    if (program_.functions[index].body != kNone) {
      fail("redefinition", fmt::format("The function '{}' is already defined.", textOf(name)), name);
    }
    function_ = index;
    const int body = parseStatement();
    Function& function = program_.functions[index];
    function.parameters = parameters;
    function.body = body;
    function_ = kNone;
  }
  scopes_.close();
}

std::vector<int> Parser::parseParameters() {
  std::vector<int> parameters;
  expect("(");
  if (peek(1).is(")")) accept("void");
  if (accept(")")) return parameters;
  do {
    const Qualifiers qualifiers = parseQualifiers();
    Variable parameter{.type = parseType(),
                       .storage = Storage::Parameter,
                       .direction = qualifiers.direction,
                       .declarator = {kNone, at_ - 1}};
    if (peek().kind == TokenKind::Name) {
      const int name = expectName();
      parameter.name = textOf(name);
      parameter.type = parseArraySize(parameter.type);
      parameter.declarator = {name, at_ - 1};
    }
    parameters.push_back(declare(std::move(parameter)));
    checkLimit(std::ssize(parameters), limits::kMaxListLength, "parameters");
  } while (accept(","));
  expect(")");
  return parameters;
}

int Parser::declareFunction(int nameToken, const Type& returnType, const std::vector<int>& parameters) {
  const std::string& name = textOf(nameToken);
  std::vector<Type> types;
  types.reserve(parameters.size());
  for (const int parameter : parameters) types.push_back(program_.variables[parameter].type);
  if (const int known = findOverload(name, types); known != kNone) return known;

  std::vector<int>& overloads = overloads_[name];
  overloads.push_back(static_cast<int>(program_.functions.size()));
  checkLimit(std::ssize(overloads), limits::kMaxListLength, "overloads of a function");
  program_.functions.push_back({.name = name, .returnType = returnType, .parameters = parameters});
  return overloads.back();
}

}  // namespace mainimage::glsl
