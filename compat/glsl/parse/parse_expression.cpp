#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/base/limits.h"
#include "compat/glsl/parse/builtins.h"
#include "compat/glsl/parse/lexer.h"
#include "compat/glsl/parse/parser.h"
#include "compat/glsl/parse/type.h"

namespace mainimage::glsl {
namespace {

constexpr int kAssignment = -1;

/// Returns how tightly a binary operator binds, from 1; kAssignment for an assignment; otherwise 0.
int precedenceOf(const Token& token) {
  static const auto precedences = [] {
    std::unordered_map<std::string, int> table;
    int precedence = 0;
    for (const char* level :
         {"||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"}) {
      ++precedence;
      for (const Token& op : lex(level)) table[op.text] = precedence;
    }
    for (const Token& op : lex("= += -= *= /= %= <<= >>= &= ^= |=")) table[op.text] = kAssignment;
    return table;
  }();
  const auto found = precedences.find(token.text);
  return found == precedences.end() ? 0 : found->second;
}

bool isIncrementOperator(const Token& token) {
  return token.is("++") || token.is("--");
}

}  // namespace

int Parser::parseExpression() {
  int left = parseAssignment();
  while (accept(",")) {
    left = add({.kind = ExpressionKind::Binary, .keyToken = at_ - 1, .operands = {left, parseAssignment()}});
  }
  return left;
}

int Parser::parseAssignment() {
  const NestingGuard guard(depth_, peek().place);
  const int left = parseBinary(1);
  const int key = at_;
  if (accept("?")) {
    const int ifTrue = parseExpression();
    expect(":");
    return add(
        {.kind = ExpressionKind::Ternary, .keyToken = key, .operands = {left, ifTrue, parseAssignment()}});
  }
  if (precedenceOf(peek()) != kAssignment) return left;
  ++at_;
  return add({.kind = ExpressionKind::Assignment, .keyToken = key, .operands = {left, parseAssignment()}});
}

int Parser::parseBinary(int lowestPrecedence) {
  int left = parsePrefix();
  for (int precedence = 0; (precedence = precedenceOf(peek())) >= lowestPrecedence;) {
    left = add(
        {.kind = ExpressionKind::Binary, .keyToken = at_++, .operands = {left, parseBinary(precedence + 1)}});
  }
  return left;
}

int Parser::parsePrefix() {
  const Token& token = peek();
  if (!isIncrementOperator(token) && !token.is("-") && !token.is("+") && !token.is("!") && !token.is("~")) {
    return parsePostfix(parsePrimary());
  }
  const NestingGuard guard(depth_, token.place);
  const int key = at_++;
  return add({.kind = ExpressionKind::Prefix, .tokens = {key}, .keyToken = key, .operands = {parsePrefix()}});
}

int Parser::parsePostfix(int operand) {
  for (;;) {
    const int key = at_;
    if (accept("[")) {
      const int index = parseExpression();
      expect("]");
      operand = add({.kind = ExpressionKind::Index, .keyToken = key, .operands = {operand, index}});
    } else if (accept(".")) {
      operand = parseMember(operand);
    } else if (isIncrementOperator(peek())) {
      operand = add({.kind = ExpressionKind::Postfix, .keyToken = at_++, .operands = {operand}});
    } else {
      return operand;
    }
  }
}

int Parser::parseMember(int operand) {
  const int key = expectName();
  const std::string& name = textOf(key);
  if (name == "length" && accept("(")) {
    expect(")");
    return add({.kind = ExpressionKind::Length, .keyToken = key, .operands = {operand}});
  }
  program_.roles[key] = Role::Member;
  const Type owner = program_.expressions[operand].type;
  if (owner.base == BaseType::Struct && !owner.isArray()) {
    const std::vector<Field>& fields = program_.structs[owner.structure].fields;
    if (const auto field = std::ranges::find(fields, name, &Field::name); field != fields.end()) {
      const int index = static_cast<int>(field - fields.begin());
      return add({.kind = ExpressionKind::Member, .keyToken = key, .operands = {operand}, .symbol = index});
    }
  } else if (owner.base == BaseType::Unknown || looksLikeSwizzle(name)) {
    return add({.kind = ExpressionKind::Swizzle, .keyToken = key, .operands = {operand}});
  }
  fail("unknown-member", fmt::format("The type {} has no member '{}'.", program_.describe(owner), name), key);
}

int Parser::parsePrimary() {
  const int first = at_;
  const Token& token = peek();
  if (token.is("(")) {
    return add({.kind = ExpressionKind::Parenthesized,
                .tokens = {first},
                .operands = {parseParenthesizedExpression()}});
  }
  if (token.kind == TokenKind::Number || token.is("true") || token.is("false")) {
    const std::optional<Literal> literal = readLiteral(token.text);
    if (!literal) fail("bad-number", fmt::format("'{}' is not a number.", token.text), first);
    return add({.tokens = {first},
                .keyToken = at_++,
                .type = {literal->base},
                .value = std::make_shared<const Components>(1, literal->value)});
  }
  if (token.kind != TokenKind::Name) failExpecting("a value");
  if (!typeNamed(token)) return peek(1).is("(") ? parseCall() : parseVariable();

  Type type = parseType();
  const std::vector<int> arguments = parseArguments(type.isArray());
  if (type.arraySize == kNone) type.arraySize = static_cast<int>(arguments.size());
  checkSize(type);
  return add({.kind = ExpressionKind::Constructor,
              .tokens = {first},
              .keyToken = first,
              .operands = arguments,
              .type = type});
}

int Parser::parseVariable() {
  const int name = expectName();
  const Scopes::Symbol* symbol = scopes_.find(textOf(name));
  if (symbol == nullptr) fail("undeclared-name", fmt::format("'{}' is not declared.", textOf(name)), name);
  program_.roles[name] = roleOf(program_.variables[symbol->index]);
  return add({.kind = ExpressionKind::Variable, .tokens = {name}, .keyToken = name, .symbol = symbol->index});
}

int Parser::parseCall() {
  const int key = expectName();
  const std::string& name = textOf(key);
  Expression call{
      .kind = ExpressionKind::Call, .tokens = {key}, .keyToken = key, .operands = parseArguments(false)};
  std::vector<Type> types;
  for (const int argument : call.operands) types.push_back(program_.expressions[argument].type);

  // WebGL 1 allowed overloading a built-in, so the shader's function wins only if the types match.
  call.symbol = findOverload(name, types);
  const bool overloadsForStruct =
      !types.empty() && types.front().base == BaseType::Struct && overloads_.contains(name);
  if (call.symbol == kNone && !overloadsForStruct) call.builtin = findBuiltin(name);
  if (call.builtin != nullptr) {
    call.kind = ExpressionKind::BuiltinCall;
    call.type = call.builtin->resultType(types);
    return add(std::move(call));
  }
  if (!overloads_.contains(name))
    fail("undeclared-name", fmt::format("There is no function '{}'.", name), key);
  if (call.symbol == kNone) call.symbol = findNearestOverload(name, types);
  if (call.symbol == kNone) {
    std::vector<std::string> names(types.size());
    std::ranges::transform(types, names.begin(), [&](const Type& type) { return program_.describe(type); });
    fail("wrong-arguments",
         fmt::format("The function '{}' does not take ({}).", name, fmt::join(names, ", ")), key);
  }
  program_.roles[key] = Role::Function;
  if (function_ != kNone) program_.functions[function_].callees.insert(call.symbol);
  return add(std::move(call));
}

std::vector<int> Parser::parseArguments(bool areElementsOfArray) {
  std::vector<int> arguments;
  expect("(");
  if (peek(1).is(")")) accept("void");
  if (accept(")")) return arguments;
  do {
    arguments.push_back(parseAssignment());
    checkLimit(std::ssize(arguments),
               areElementsOfArray ? limits::kMaxVariableComponents : limits::kMaxListLength, "arguments");
  } while (accept(","));
  expect(")");
  return arguments;
}

int Parser::findOverload(const std::string& name, const std::vector<Type>& types) const {
  const auto overloads = overloads_.find(name);
  if (overloads == overloads_.end()) return kNone;
  const auto typeOf = [&](int parameter) { return program_.variables[parameter].type; };
  for (const int function : overloads->second) {
    if (std::ranges::equal(program_.functions[function].parameters, types, {}, typeOf)) return function;
  }
  return kNone;
}

// This handles arguments that need an implicit conversion, which desktop drivers allow, or that are invalid.
int Parser::findNearestOverload(const std::string& name, const std::vector<Type>& types) const {
  const auto mayConvert = [&](int parameter, Type argument) {
    const Type& wanted = program_.variables[parameter].type;
    if (argument.base == BaseType::Unknown || argument.arraySize == kNone || wanted.arraySize == kNone)
      return true;
    if (argument.base == BaseType::Int || argument.base == BaseType::Uint)
      argument.base = std::max(argument.base, wanted.base);
    return argument == wanted;
  };
  for (const int function : overloads_.at(name)) {
    if (std::ranges::equal(program_.functions[function].parameters, types, mayConvert)) return function;
  }
  return kNone;
}

int Parser::add(Expression expression) {
  if (expression.tokens.first == kNone)
    expression.tokens.first = program_.operand(expression, 0).tokens.first;
  expression.tokens.last = at_ - 1;
  expression.function = function_;
  for (const int operand : expression.operands) {
    expression.depth = std::max(expression.depth, program_.expressions[operand].depth + 1);
  }
  // A chain such as a + b + c counts as nesting, because drivers process it recursively.
  checkNesting(expression.depth, program_.tokens[expression.tokens.last].place);
  checkNodeCount();
  expression.type = inferType(program_, expression);
  foldConstant(program_, expression);
  // Folding copies a constant array for each pair of parentheses around it, so folded values need their own
  // memory limit.
  if (expression.value && !expression.type.isNumeric() && expression.kind != ExpressionKind::Variable)
    foldedSize_ += std::ssize(*expression.value);
  checkLimit(foldedSize_, limits::kMaxDeclaredComponents, "numbers in constant arrays and structs");
  program_.expressions.push_back(std::move(expression));
  return static_cast<int>(program_.expressions.size()) - 1;
}

}  // namespace mainimage::glsl
