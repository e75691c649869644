#include "compat/formats/script/trace/instrument.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "compat/script/engine.h"
#include "generated/trace_script.h"

namespace mainimage {
namespace {

class Instrumenting : public testing::Test {
 protected:
  void expectSameResult(const std::string& body) {
    const std::string script = fmt::format(
        "result = (() => {{ let a = 3, b = -2, list = [4, 5], o = {{x: 7}};\n{}\n}})() + ''", body);
    engine.run({"", script});
    const Json expected = engine.call("result");
    const std::string instrumented = instrumentScript(script, Tracing::Everything);
    engine.run({"", instrumented});
    EXPECT_EQ(engine.call("result"), expected) << body << '\n' << instrumented;
  }

  std::string randomExpression(int depth) {
    constexpr auto kOperands =
        std::to_array({"a", "b", "2", ".5", "list[1]", "o.x", "o?.y", "a++", "--b", "-a", "!b", "typeof a"});
    constexpr auto kOperators =
        std::to_array({"+", "-", "*", "/", "%", "<", ">=", "===", "!=", "&&", "||", "&", "? 1 :", ","});
    if (depth == 0) return kOperands[random() % kOperands.size()];
    const std::string left = randomExpression(static_cast<int>(random() % depth));
    const std::string whole =
        fmt::format("{} {} {}", left, kOperators[random() % kOperators.size()], randomExpression(depth - 1));
    return random() % 3 == 0 ? '(' + whole + ')' : whole;
  }

  ScriptEngine engine{{.prelude = std::string(kTraceScript) + "exports.result = () => globalThis.result;"}};
  std::mt19937 random{17};
};

TEST_F(Instrumenting, KeepsTheMeaningOfStatements) {
  for (const char* body :
       {"if (a) -b; return 2 ** 3 ** 2 / a / 2", "a += b < 0 ? 1 : 2\n++b\nreturn [a, b]",
        "return /[/*]-/.test('*-') + `${a * 2} - 1`", "a = a - b - 1; o.x *= a + 1; return o.x",
        "class C { #v = 1 + 1; *g() { yield -this.#v; } } return [...new C().g()]",
        "for (let i = 0; i < 2; i++) list[i] -= i; return list.map((v, i = 1 * 2) => v * i)",
        "switch (a) { case 1 + 2: return o.y ?? a >>> 1; }"})
    expectSameResult(body);
}

TEST_F(Instrumenting, KeepsTheValueOfAnyExpression) {
  for (int round = 0; round < 300; ++round)
    expectSameResult(
        fmt::format("o.x += {}; return [{}, o.x, a, b]", randomExpression(2), randomExpression(4)));
}

}  // namespace
}  // namespace mainimage
