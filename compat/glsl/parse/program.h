// A parsed shader. Its nodes are stored in flat lists and refer to each other by index, so a rewrite is a
// loop over one list. Each node knows its tokens; rewrites edit those and leave the rest as written.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "compat/glsl/parse/lexer.h"
#include "compat/glsl/parse/type.h"

namespace mainimage::glsl {

struct Builtin;

/// Tokens from `first` to `last`, both included.
struct Span {
  int first = kNone;
  int last = kNone;
};

/// The components of a constant in the order of its constructor. A double holds any of them exactly.
using Components = std::vector<double>;

enum class ExpressionKind : std::uint8_t {
  Literal,
  Variable,
  Call,
  BuiltinCall,
  Constructor,
  Parenthesized,
  Index,
  Member,
  Swizzle,
  Length,
  Prefix,
  Postfix,
  Binary,  // This includes the comma operator.
  Assignment,
  Ternary
};

struct Expression {
  ExpressionKind kind = ExpressionKind::Literal;
  Span tokens;
  int keyToken = kNone;  // The operator, the called name, the member's name or the '['.
  std::vector<int> operands;
  Type type;
  int symbol = kNone;  // The index of the variable, the function or the struct's field.
  const Builtin* builtin = nullptr;
  int function = kNone;  // The function that contains the expression.
  int depth = 1;
  bool isConstant = false;
  std::shared_ptr<const Components> value;  // It is null unless this is a constant that we can fold.
  bool isUndefinedFold = false;             // GLSL leaves the result undefined; WebGL gives `value`.
};

enum class Storage : std::uint8_t { Global, Uniform, Input, Output, Parameter, Local, LoopVariable };
enum class Direction : std::uint8_t { In, Out, InOut };

struct Variable {
  std::string name;
  Type type;
  Storage storage = Storage::Global;
  Direction direction = Direction::In;  // Only parameters have one.
  bool isConst = false;
  bool isFromPrelude = false;
  Span declarator;  // The name and any array size. For an unnamed parameter, `last` is the type's last token.
  int initializer = kNone;
  Type listType;  // The type that a further name in the same declaration would get.
  std::shared_ptr<const Components> value;

  /// Whether only the shader's own statements give it a value.
  [[nodiscard]] bool isPrivate() const {
    return storage == Storage::Global || storage == Storage::Local || storage == Storage::LoopVariable;
  }
};

struct Field {
  std::string name;
  Type type;
};

struct Struct {
  std::string name;  // An anonymous struct gets a generated name.
  int keyword = kNone;
  bool isAnonymous = false;
  std::vector<Field> fields;
  int componentCount = 0;
  int depth = 1;  // How deeply structs are nested in it.
  bool holdsOnlyNumbers = true;
};

enum class StatementKind : std::uint8_t {
  Simple,
  Declaration,
  Block,
  If,
  Loop,
  Switch,
  Label,
  Jump,
  Return,
  Discard
};

struct Statement {
  StatementKind kind = StatementKind::Simple;
  Span tokens;
  int function = kNone;
  std::vector<int> children;  // Children and expressions are in source order.
  std::vector<int> expressions;
  std::vector<int> variables;  // The variables that it declares.
};

struct Function {
  std::string name;
  Type returnType;
  std::vector<int> parameters;  // These variables are those of the definition, once there is one.
  int body = kNone;             // The index of a statement.
  std::vector<Span> prototypes;
  std::set<int> callees;
};

/// What an identifier refers to. Provided means that the prelude declares it.
enum class Role : std::uint8_t {
  None,
  Provided,
  Variable,
  Parameter,
  LoopVariable,
  Function,
  Struct,
  Member
};

struct Program {
  Tokens tokens;
  std::vector<Role> roles;              // There is one for each token.
  std::vector<Expression> expressions;  // Operands come before the expressions that use them.
  std::vector<Statement> statements;
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::vector<Struct> structs;
  /// Precision statements and qualifiers, and stray semicolons between functions.
  std::vector<Span> ignoredSpans;

  [[nodiscard]] const std::string& keyText(const Expression& expression) const {
    return tokens[expression.keyToken].text;
  }
  [[nodiscard]] const Expression& operand(const Expression& expression, std::size_t index) const {
    return expressions[expression.operands[index]];
  }

  /// The number of scalars in a value of this type. It is 0 for samplers and unknown types.
  [[nodiscard]] std::int64_t componentCount(const Type& type) const;
  /// Returns false if the type is or contains a sampler or an array of unknown size.
  [[nodiscard]] bool holdsOnlyNumbers(const Type& type) const;
  /// The type as the author would write it.
  [[nodiscard]] std::string describe(const Type& type) const;
  /// Finds the defined function with that name and exactly those parameters, or returns kNone. An empty type
  /// name matches any type.
  [[nodiscard]] int findDefinition(std::string_view name,
                                   const std::vector<std::string_view>& types = {}) const;
  /// For each variable, whether any expression names it.
  [[nodiscard]] std::vector<bool> findUsedVariables() const;
  /// Returns the functions that can run, given the entry points and the globals' initializers. The set also
  /// has kNone, which is the `function` of code outside any function.
  [[nodiscard]] std::set<int> reachableFrom(std::vector<int> roots) const;
};

[[nodiscard]] Role roleOf(const Variable& variable);

/// Parses preprocessed GLSL ES 3.00, resolving every name and typing every expression. It reports
/// syntax errors and unknown names, by throwing CodeError, and leaves the other rules to the driver.
///
/// The first `preludePieces` pieces form a scope around the author's globals, so an old shader may
/// declare a name that Shadertoy added later.
///
/// With `errors`, it adds each error there and leaves out the code at fault. It throws only if it cannot go
/// on.
[[nodiscard]] Program parse(Tokens tokens, int preludePieces = 0, std::vector<CodeError>* errors = nullptr);

/// Evaluates a constant expression, such as the one after #if. `tokens` has no End token.
[[nodiscard]] int evaluateInteger(Tokens tokens, SourceLine place);

}  // namespace mainimage::glsl
