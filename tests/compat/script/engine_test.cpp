#include "compat/script/engine.h"

#include <gmock/gmock.h>

namespace mainimage {
namespace {

using testing::HasSubstr;

ScriptEnvironment browserWithResult() {
  return {.prelude = std::string(kBrowserPrelude) + "exports.result = () => globalThis.result;"};
}

Json resultOfScript(const std::string& script) {
  ScriptEngine engine(browserWithResult());
  engine.run({"a.js", script});
  return engine.call("result");
}

Diagnostic failureOfScript(const std::string& script) {
  try {
    ScriptEngine(browserWithResult()).run({"a.js", script, 10});
  } catch (const ShaderError& error) {
    return error.diagnostics().front();
  }
  return {};
}

TEST(ScriptEngine, ReachesNothingOfTheMachine) {
  EXPECT_EQ(resultOfScript("result = [typeof std, typeof os, typeof require, typeof fetch, typeof host, "
                           "typeof exports].filter((type) => type != 'undefined')"),
            Json::array());
  EXPECT_THAT(failureOfScript("import('os')").message, HasSubstr("is not available"));
}

TEST(ScriptEngine, RandomNumbersAndTheClockRepeat) {
  const std::string script = "result = [Math.random(), Math.random(), Date.now(), new Date().getHours()]";
  const Json result = resultOfScript(script);
  EXPECT_EQ(result, resultOfScript(script));
  EXPECT_NE(result[0], result[1]);
  EXPECT_EQ(result[3], 12);
}

TEST(ScriptEngine, NamesTheLineOfAnError) {
  const Diagnostic missing = failureOfScript("async function f() {\n  await 1;\n  nothing();\n}\nf();");
  EXPECT_EQ(missing.id, "script-error");
  EXPECT_EQ(missing.location, (Location{"a.js", 12, "  nothing();"}));
  const Diagnostic syntax = failureOfScript("let a;\nlet b = 2  3;");
  EXPECT_EQ(syntax.id, "script-syntax");
  EXPECT_EQ(syntax.location.line, 11);
  EXPECT_EQ(failureOfScript("Promise.reject(1).catch(() => {})").id, "");
}

TEST(ScriptEngine, StopsAScriptAtItsLimits) {
  EXPECT_THAT(failureOfScript("for (;;) try { for (;;); } catch {}").message, HasSubstr("too long"));
  EXPECT_THAT(failureOfScript("const f = () => f() + 1; f()").message, HasSubstr("too deeply"));
  EXPECT_THAT(failureOfScript("new ArrayBuffer(1e9)").message, HasSubstr("memory"));
}

TEST(ScriptEngine, AScriptCannotCatchTheHostsError) {
  ScriptEngine engine(
      {.prelude = "globalThis.refuse = host.refuse;",
       .functions = {{"refuse", [](const Json&) -> Json { throw InputError("no", "No."); }}}});
  EXPECT_THROW(engine.run({"a.js", "try { refuse() } catch {}"}), InputError);
}

TEST(ScriptEngine, LoadsEachModuleOnce) {
  ScriptEnvironment environment = browserWithResult();
  environment.findModule = [](const std::string&, const std::string&) {
    return CodePiece{"b.js", "export const list = [];"};
  };
  ScriptEngine engine(environment);
  engine.runModule({"a.js",
                    "import {list} from 'b'; import {list as same} from './b.js';\n"
                    "await null; list.push(7); globalThis.result = same;"});
  EXPECT_EQ(engine.call("result"), Json::array({7}));
}

}  // namespace
}  // namespace mainimage
