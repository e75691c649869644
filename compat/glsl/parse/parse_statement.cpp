#include <utility>

#include "compat/glsl/parse/parser.h"

namespace mainimage::glsl {

int Parser::parseStatement(Storage storage) {
  const NestingGuard guard(depth_, peek().place);
  Statement statement{.tokens = {at_}, .function = function_};
  const int outerStart = std::exchange(statementStart_, at_);
  if (peek().is("{")) {
    parseBlock(statement);
  } else if (peek().is("if")) {
    parseIf(statement);
  } else if (peek().is("for") || peek().is("while") || peek().is("do")) {
    parseLoop(statement);
  } else if (accept("switch")) {
    statement.kind = StatementKind::Switch;
    statement.expressions = {parseParenthesizedExpression()};
    statement.children = {parseStatement()};
  } else if (!acceptJumpOrLabel(statement) && !acceptPrecisionStatement()) {
    if (atDeclaration()) {
      statement.kind = StatementKind::Declaration;
      const Qualifiers qualifiers = parseQualifiers();
      statement.variables = parseDeclarators(qualifiers, parseType(), storage);
    } else if (!peek().is(";")) {
      statement.expressions = {parseExpression()};
    }
    expect(";");
  }
  statement.tokens.last = at_ - 1;
  statementStart_ = outerStart;
  checkNodeCount();
  program_.statements.push_back(std::move(statement));
  return static_cast<int>(program_.statements.size()) - 1;
}

int Parser::parseScopedStatement() {
  scopes_.open();
  const int statement = parseStatement();
  scopes_.close();
  return statement;
}

void Parser::parseBlock(Statement& statement) {
  statement.kind = StatementKind::Block;
  const int opening = expect("{");
  scopes_.open();
  while (!accept("}")) {
    if (peek().kind == TokenKind::End) fail("syntax", "This '{' has no closing '}'.", opening);
    statement.children.push_back(parseStatement());
  }
  scopes_.close();
}

void Parser::parseIf(Statement& statement) {
  statement.kind = StatementKind::If;
  expect("if");
  statement.expressions = {parseParenthesizedExpression()};
  statement.children = {parseScopedStatement()};
  if (accept("else")) statement.children.push_back(parseScopedStatement());
}

void Parser::parseLoop(Statement& statement) {
  statement.kind = StatementKind::Loop;
  if (accept("do")) {
    statement.children = {parseScopedStatement()};
    expect("while");
    statement.expressions = {parseParenthesizedExpression()};
    expect(";");
    return;
  }
  scopes_.open();
  if (accept("while")) {
    expect("(");
    parseLoopCondition(statement);
  } else {
    expect("for");
    expect("(");
    statement.children = {parseStatement(Storage::LoopVariable)};
    if (!peek().is(";")) parseLoopCondition(statement);
    expect(";");
    if (!peek().is(")")) statement.expressions.push_back(parseExpression());
  }
  expect(")");
  statement.children.push_back(parseScopedStatement());
  scopes_.close();
}

void Parser::parseLoopCondition(Statement& statement) {
  if (!atDeclaration()) return statement.expressions.push_back(parseExpression());
  const Qualifiers qualifiers = parseQualifiers();
  statement.variables = parseDeclarators(qualifiers, parseType(), Storage::LoopVariable);
}

bool Parser::acceptJumpOrLabel(Statement& statement) {
  // WebGL 1 allowed "case" as a name.
  if ((peek().is("case") && scopes_.find("case") == nullptr) || peek().is("default")) {
    statement.kind = StatementKind::Label;
    if (textOf(at_++) == "case") statement.expressions = {parseExpression()};
    expect(":");
    return true;
  }
  if (accept("return")) {
    statement.kind = StatementKind::Return;
    if (!peek().is(";")) statement.expressions = {parseExpression()};
  } else if (accept("discard")) {
    statement.kind = StatementKind::Discard;
  } else if (accept("break") || accept("continue")) {
    statement.kind = StatementKind::Jump;
  } else {
    return false;
  }
  expect(";");
  return true;
}

int Parser::parseParenthesizedExpression() {
  expect("(");
  const int expression = parseExpression();
  expect(")");
  return expression;
}

}  // namespace mainimage::glsl
