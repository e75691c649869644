// The parser's internals. Its methods are split into one file for each level of the grammar.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

/// The variables and structs that are visible at a point of the code.
class Scopes {
 public:
  struct Symbol {
    bool isStruct = false;
    int index = 0;
  };

  void open() { names_.emplace_back(); }

  void close() {
    for (const std::string& name : names_.back()) symbols_[name].pop_back();
    names_.pop_back();
  }

  /// Returns false if the innermost scope already has that name.
  bool declare(const std::string& name, Symbol symbol) {
    std::vector<Entry>& entries = symbols_[name];
    if (!entries.empty() && entries.back().depth == names_.size()) return false;
    entries.push_back({symbol, names_.size()});
    names_.back().push_back(name);
    return true;
  }

  [[nodiscard]] const Symbol* find(const std::string& name) const {
    const auto found = symbols_.find(name);
    return found == symbols_.end() || found->second.empty() ? nullptr : &found->second.back().symbol;
  }

 private:
  struct Entry {
    Symbol symbol;
    std::size_t depth;
  };

  std::unordered_map<std::string, std::vector<Entry>> symbols_;  // The innermost comes last.
  std::vector<std::vector<std::string>> names_;                  // Each open scope has one list.
};

/// An error that the parser can recover from, with the tokens that it needs for that.
struct ParseError : CodeError {
  using CodeError::CodeError;

  int token = 0;
  int statement = 0;  // The first token of the innermost statement or global declaration.
  bool isGlobal = false;
  bool lacksSemicolon = false;  // It belongs after `token`.
};

class Parser {
 public:
  Parser(Tokens tokens, int preludePieces);

  Program parseProgram() &&;
  int parseLoneInteger();

 private:
  struct Qualifiers {
    std::optional<Storage> storage;
    Direction direction = Direction::In;
    bool isConst = false;
  };

  // parse.cpp: tokens.
  [[nodiscard]] const Token& peek(int ahead = 0) const;
  [[nodiscard]] const std::string& textOf(int token) const { return program_.tokens[token].text; }
  bool accept(std::string_view spelling);
  int expect(std::string_view spelling);
  int expectName();
  [[noreturn]] void failExpecting(std::string_view wanted) const;
  [[noreturn]] void fail(const char* id, const std::string& message, int token,
                         bool lacksSemicolon = false) const;
  void checkLimit(std::int64_t count, std::size_t limit, const char* what) const;
  void checkNodeCount() const;
  [[nodiscard]] bool isInPrelude(int token) const {
    return program_.tokens[token].place.piece < preludePieces_;
  }

  // parse_type.cpp
  [[nodiscard]] std::optional<Type> typeNamed(const Token& token) const;
  [[nodiscard]] bool atQualifier() const;
  [[nodiscard]] bool atDeclaration() const;
  Qualifiers parseQualifiers();
  Type parseType();
  Type parseStruct();
  Type parseArraySize(Type type);
  /// Like Program::componentCount, but samplers and arrays of unknown size count too.
  [[nodiscard]] std::int64_t sizeOf(const Type& type) const;
  void checkSize(const Type& type) const;

  // parse_declaration.cpp
  void parseGlobal();
  bool acceptPrecisionStatement();
  std::vector<int> parseDeclarators(const Qualifiers& qualifiers, const Type& type, Storage storage);
  int parseInitializer(Type type);
  int declare(Variable variable);
  void parseFunction(int firstToken, const Type& returnType);
  std::vector<int> parseParameters();
  int declareFunction(int nameToken, const Type& returnType, const std::vector<int>& parameters);

  // parse_statement.cpp
  int parseStatement(Storage storage = Storage::Local);
  int parseScopedStatement();
  void parseBlock(Statement& statement);
  void parseIf(Statement& statement);
  void parseLoop(Statement& statement);
  void parseLoopCondition(Statement& statement);
  bool acceptJumpOrLabel(Statement& statement);
  int parseParenthesizedExpression();

  // parse_expression.cpp
  int parseExpression();
  int parseAssignment();
  int parseBinary(int lowestPrecedence);
  int parsePrefix();
  int parsePostfix(int operand);
  int parseMember(int operand);
  int parsePrimary();
  int parseVariable();
  int parseCall();
  std::vector<int> parseArguments(bool areElementsOfArray);
  [[nodiscard]] int findOverload(const std::string& name, const std::vector<Type>& types) const;
  [[nodiscard]] int findNearestOverload(const std::string& name, const std::vector<Type>& types) const;
  int add(Expression expression);

  Program program_;
  int preludePieces_;
  int at_ = 0;
  int statementStart_ = 0;
  int depth_ = 0;
  int function_ = kNone;
  std::vector<std::int64_t> structSizes_;
  std::int64_t declaredSize_ = 0;
  std::int64_t foldedSize_ = 0;
  Scopes scopes_;
  std::unordered_map<std::string, std::vector<int>> overloads_;
};

/// Infers the type of an expression from those of its operands. It assumes valid code, and reports no errors.
[[nodiscard]] Type inferType(const Program& program, const Expression& expression);

/// Sets isConstant, value and isUndefinedFold from the operands, folding as WebGL does. The values are needed
/// for array sizes, and to find constants that GLSL leaves undefined. Calls of a few built-ins, such as
/// cross, stay constants without a value.
void foldConstant(const Program& program, Expression& expression);

}  // namespace mainimage::glsl
