// Evaluates a sketch symbolically. interpreter.cpp has the statements and expressions, arithmetic.cpp the
// operators and constants, and p5_functions.cpp the rest of p5.js.
#pragma once

#include <deque>
#include <functional>
#include <set>

#include <optional>
#include <span>
#include <string_view>
#include "compat/formats/sketch/parse_script.h"
#include "compat/formats/sketch/sketch.h"
#include "compat/model/formula.h"

namespace mainimage::p5 {

struct Object;
struct Scope;

/// A JavaScript value. It is unknown if no member is set.
struct Value {
  std::optional<Formula> number;
  const std::string* text = nullptr;
  Object* object = nullptr;
  const Node* function = nullptr;
  Scope* closure = nullptr;
};

using Values = std::vector<Value>;

struct Object {
  std::size_t id = 0;
  Values elements;
  std::map<std::string, Value> fields;
  bool isList = false;
  bool isOpaque = false;  // Its contents are unknown.
  std::optional<int> image;
  std::string fragmentFile;  // It is set for the result of loadShader().
};

struct Scope {
  Scope* parent = nullptr;
  std::map<std::string, Value> variables;
  bool outlivesFrame = false;
};

/// The state that draw() leaves for the next frame. Counters get a formula, and anything else becomes
/// unknown.
struct CarriedState {
  std::map<std::string, std::array<double, 2>> counters;  // The increase per frame and per second.
  std::set<std::string> variables;
  std::set<std::size_t> objects;

  bool operator==(const CarriedState&) const = default;
};

class Interpreter {
 public:
  Interpreter(CarriedState carried, std::string fragmentFile)
      : carried_(std::move(carried)), fragmentFile_(std::move(fragmentFile)) {}

  /// Evaluates the script, preload(), setup() and one draw().
  void run(const Node& script);

  [[nodiscard]] const Sketch& sketch() const { return sketch_; }
  /// The state given to the constructor, and the state that run() found.
  [[nodiscard]] const CarriedState& carried() const { return carried_; }

 private:
  enum class Flow { Normal, Break, Continue, Return };
  struct StepLimitReached {};

  // interpreter.cpp
  void spend(std::size_t steps);
  void startDrawing();
  Scope& newScope(Scope* parent);
  Value newObject(Object object);
  Flow execute(const Node& node, Scope& scope);
  Flow executeSequence(const Node& node, Scope& scope);
  Flow executeFor(const Node& node, Scope& scope);
  Flow executeForOf(const Node& node, Scope& scope);
  Flow executeUnder(const std::optional<Formula>& condition, const Node& node, Scope& scope);
  Value evaluateUnder(const std::optional<Formula>& condition, const Node& node, Scope& scope);
  Flow runUnder(const std::optional<Formula>& condition, const std::function<Flow()>& run);
  Value evaluate(const Node& node, Scope& scope);
  Value compute(const Node& node, Scope& scope);
  Value computeBinary(const Node& node, Scope& scope);
  Value computeTernary(const Node& node, Scope& scope);
  Values evaluateAll(const Node& node, std::size_t first, Scope& scope);
  Value lookUp(const std::string& name, Scope& scope);
  Value memberOf(const Value& owner, const Node& node);
  Value assign(const Node& node, Scope& scope);
  Value* placeOf(const Node& target, Scope& scope);
  void noteCarried(const std::string& name, const std::string& operation, const Value& operand);
  bool mayChange(Object& object);
  [[nodiscard]] Value merged(const Value& old, const Value& value) const;
  Value call(const Value& function, const Values& arguments);

  // p5_functions.cpp
  Value callByName(const Node& node, Scope& scope);
  Value callLibrary(const std::string& name, const Node& node, const Values& arguments);
  Value callListMethod(const std::string& name, Object& list, const Values& arguments);
  void setUniform(const Value& shader, const Values& arguments);
  void noteShape(const std::string& name, const Values& arguments);
  bool flatten(const Value& value, std::vector<Formula>& numbers, int depth = 0);

  CarriedState carried_;
  std::string fragmentFile_;
  Sketch sketch_;
  std::deque<Scope> scopes_;
  std::deque<Object> objects_;
  std::size_t persistentObjects_ = 0;
  std::optional<Formula> guard_ = 1;  // The condition under which the current statement runs, if it is known.
  Value returned_;
  std::size_t steps_ = 0;
  int depth_ = 0;
  bool isDrawing_ = false;
  bool hasShader_ = false;
  bool anglesAreDegrees_ = false;
  bool rectsAreCentred_ = false;
};

/// Returns nothing unless all `values` are numbers.
[[nodiscard]] std::optional<std::vector<Formula>> numbersOf(const Values& values);

/// Applies a binary operator or a function. Returns nothing for an unknown name or a wrong number of
/// arguments.
[[nodiscard]] std::optional<Formula> calculate(std::string_view name, std::span<const Formula> arguments,
                                               bool anglesAreDegrees = false);

/// Returns PI, width, frameCount, mouseX and the like. Before the first draw(), the time is 0.
[[nodiscard]] std::optional<Formula> builtInNumber(std::string_view name, bool isDrawing);

}  // namespace mainimage::p5
