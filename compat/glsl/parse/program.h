// A parsed shader. Its nodes lie in flat lists and name each other by index, so a rewrite is a loop
// over one list. Each node knows its tokens: rewrites edit those, and leave the rest as written.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "compat/glsl/parse/token.h"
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
  Binary,  // The comma too.
  Assignment,
  Ternary
};

struct Expression {
  ExpressionKind kind = ExpressionKind::Literal;
  Span tokens;
  int keyToken = kNone;  // The operator, the called name, the member's name or the '['.
  std::vector<int> operands;
  Type type;
  int symbol = kNone;  // The variable, the function or the struct's field.
  const Builtin* builtin = nullptr;
  int function = kNone;  // The one that it stands in.
  int depth = 1;
  bool isConstant = false;
  std::shared_ptr<const Components> value;  // Of a constant, where we can work it out.
  bool isUndefinedFold = false;             // WebGL gives `value` here, and a driver may not.
};

enum class Storage : std::uint8_t { Global, Uniform, Input, Output, Parameter, Local, LoopVariable };
enum class Direction : std::uint8_t { In, Out, InOut };

struct Variable {
  std::string name;
  Type type;
  Storage storage = Storage::Global;
  Direction direction = Direction::In;  // Of a parameter.
  bool isConst = false;
  bool isFromPrelude = false;
  Span declarator;  // The name and any array size. Without a name, `last` ends the type.
  int initializer = kNone;
  Type listType;  // What a further name in the same declaration would get.
  std::shared_ptr<const Components> value;
};

struct Field {
  std::string name;
  Type type;
};

struct Struct {
  std::string name;  // Made up, for one that has none.
  int keyword = kNone;
  bool isAnonymous = false;
  std::vector<Field> fields;
  int componentCount = 0;
  int depth = 1;  // Of structs within it.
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
  std::vector<int> children;     // In the order written.
  std::vector<int> expressions;  // Likewise.
  std::vector<int> variables;    // Those that it declares.
};

struct Function {
  std::string name;
  Type returnType;
  std::vector<int> parameters;  // Variables: those of the definition, once there is one.
  int body = kNone;             // A statement.
  std::vector<Span> prototypes;
  std::set<int> callees;
};

/// What a name stands for where it is written.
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
  std::vector<Role> roles;              // One for each token.
  std::vector<Expression> expressions;  // Operands come before their users.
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

  /// How many numbers a value of this type holds; 0 for samplers and whatever is not known.
  [[nodiscard]] std::int64_t componentCount(const Type& type) const;
  /// False if it is or holds a sampler, or an array whose size is not known.
  [[nodiscard]] bool holdsOnlyNumbers(const Type& type) const;
  /// The type as the author would write it.
  [[nodiscard]] std::string describe(const Type& type) const;
  /// The defined function of that name with that many parameters, or kNone.
  [[nodiscard]] int findDefinition(std::string_view name, std::size_t parameterCount) const;
  /// For each variable, whether any expression names it.
  [[nodiscard]] std::vector<bool> findUsedVariables() const;
  /// For each function, whether `entry` or a global's initial value can lead to it.
  [[nodiscard]] std::vector<bool> findReachableFunctions(int entry) const;
  /// `roots` and every function that they call, however indirectly.
  [[nodiscard]] std::set<int> reachableFrom(std::vector<int> roots) const;
};

[[nodiscard]] Role roleOf(const Variable& variable);

}  // namespace mainimage::glsl
