// Runs untrusted JavaScript on QuickJS. A script has the language and what the prelude adds, and so no files,
// network or processes. Its memory, stack and time are limited.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "compat/base/json.h"
#include "compat/model/shader.h"

namespace mainimage {

/// What a script runs in.
struct ScriptEnvironment {
  /// Our own code. It is the body of a function, so its names are hidden from scripts unless it adds them to
  /// `globalThis`. It calls `functions` as members of `host`, and adds the functions that ScriptEngine::call
  /// reaches to `exports`. kBrowserPrelude is a common start for it.
  std::string prelude;
  /// Each gets an array of its arguments, which a script may have tampered with. An Error that one throws
  /// ends the script.
  std::map<std::string, std::function<Json(const Json& arguments)>> functions;
  /// Returns the module that the file `importer` imports as `name`. Pieces of one file are one module.
  std::function<std::optional<CodePiece>(const std::string& name, const std::string& importer)> findModule;
};

/// Adds `window`, `document`, `console`, timers, events, a seeded Math.random() and a clock that stands still
/// between frames. See browser.js.
extern const char* const kBrowserPrelude;

/// Any thread may use an engine, but only one at a time. Each function also runs the promise jobs that it
/// causes. It throws ShaderError at the script's line, with the id "script-syntax", "script-error" or
/// "script-limit".
class ScriptEngine {
 public:
  explicit ScriptEngine(ScriptEnvironment environment);
  ScriptEngine(const ScriptEngine&) = delete;
  ScriptEngine& operator=(const ScriptEngine&) = delete;
  ~ScriptEngine();

  void run(const CodePiece& script);
  void runModule(const CodePiece& module);
  /// Calls `exports[name]`. Values travel as JSON, so NaN and `undefined` arrive as null.
  Json call(const std::string& name, const Json& argument = {});

  /// In a host function, returns the line of the script that led to the call.
  [[nodiscard]] Location callSite() const;

 private:
  class State;

  std::unique_ptr<State> state_;
};

}  // namespace mainimage
