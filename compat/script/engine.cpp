#include "compat/script/engine.h"

#include <fmt/format.h>
#include <quickjs.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <exception>
#include <utility>
#include <vector>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "generated/browser_script.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxScriptMemory = std::size_t{256} << 20;
constexpr std::size_t kMaxScriptStack = std::size_t{512} << 10;
constexpr std::size_t kMaxResultBytes = std::size_t{64} << 20;
// QuickJS polls once in 10,000 calls and loop iterations. Counting polls gives the same verdict on every
// machine. The clock only catches loops around slow built-in functions.
constexpr int kMaxPolls = 10'000;
constexpr auto kMaxScriptTime = std::chrono::seconds(20);
constexpr int kMaxPromiseJobs = 1'000'000;

/// Owns a reference to a JavaScript value.
class JsValue {
 public:
  JsValue(JSContext* context, JSValue value) : context_(context), value_(value) {}
  JsValue(JsValue&& other) noexcept
      : context_(other.context_), value_(std::exchange(other.value_, JS_UNDEFINED)) {}
  JsValue& operator=(JsValue&& other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~JsValue() { JS_FreeValue(context_, value_); }

  [[nodiscard]] JSValue get() const { return value_; }
  [[nodiscard]] JsValue operator[](const char* name) const {
    return {context_, JS_GetPropertyStr(context_, value_, name)};
  }

  /// Returns an empty string if the conversion throws.
  [[nodiscard]] std::string text() const {
    std::size_t length = 0;
    const char* characters = JS_ToCStringLen(context_, &length, value_);
    if (characters == nullptr) return "";
    std::string copy(characters, length);
    JS_FreeCString(context_, characters);
    return copy;
  }

 private:
  JSContext* context_;
  JSValue value_;
};

}  // namespace

const char* const kBrowserPrelude = kBrowserScript;

class ScriptEngine::State {
 public:
  explicit State(ScriptEnvironment environment) : environment_(std::move(environment)) {
    if (!context_) throw SystemError("out-of-memory", "There is no memory for a JavaScript engine.");
    JS_SetMemoryLimit(runtime_.get(), kMaxScriptMemory);
    JS_SetMaxStackSize(runtime_.get(), kMaxScriptStack);
    JS_SetContextOpaque(context(), this);
    JS_SetInterruptHandler(
        runtime_.get(), [](JSRuntime*, void* self) { return static_cast<State*>(self)->mustStop() ? 1 : 0; },
        this);
    // The type of `isHandled` differs between QuickJS and its fork.
    JS_SetHostPromiseRejectionTracker(
        runtime_.get(),
        [](JSContext* context, JSValue promise, JSValue reason, auto isHandled, void*) {
          of(context).trackRejection(promise, reason, isHandled);
        },
        nullptr);
    JS_SetModuleLoaderFunc(runtime_.get(), resolveModule, loadModule, nullptr);
    runPrelude();
  }

  void run(const CodePiece& piece, int type) {
    resetLimits();
    const JSValue compiled = compile(add(piece), type);
    if (JS_IsException(compiled)) fail(own(JS_GetException(context())), "script-syntax");
    const JsValue result = checked(JS_EvalFunction(context(), compiled));
    runJobs();
  }

  Json call(const std::string& name, const Json& argument) {
    resetLimits();
    const JsValue value = checked(toValue(argument));
    JSValue raw = value.get();
    const JsValue result = checked(JS_Call(context(), exports_[name.c_str()].get(), JS_UNDEFINED, 1, &raw));
    runJobs();
    return toJson(result.get());
  }

  [[nodiscard]] Location callSite() const {
    JS_ThrowTypeError(context(), "This error only records the stack.");
    return locateIn(own(JS_GetException(context()))["stack"].text());
  }

 private:
  struct Rejection {
    JsValue promise;
    JsValue reason;
  };

  static State& of(JSContext* context) { return *static_cast<State*>(JS_GetContextOpaque(context)); }
  [[nodiscard]] JSContext* context() const { return context_.get(); }
  [[nodiscard]] JsValue own(JSValue value) const { return {context(), value}; }

  /// The engine knows each piece by this name, which no file name can imitate.
  static std::string sourceNameOf(std::size_t piece) { return fmt::format("<source {}>", piece); }

  [[nodiscard]] std::optional<std::size_t> pieceNamed(std::string_view name) const {
    for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
      if (name == sourceNameOf(piece)) return piece;
    }
    return std::nullopt;
  }

  std::size_t add(const CodePiece& piece) {
    pieces_.push_back(piece);
    return pieces_.size() - 1;
  }

  JSValue compile(std::size_t piece, int type) {
    const std::string text = pieces_[piece].text;  // Imports add to `pieces_` meanwhile.
    return JS_Eval(context(), text.c_str(), text.size(), sourceNameOf(piece).c_str(),
                   type | JS_EVAL_FLAG_COMPILE_ONLY);
  }

  void runPrelude() {
    resetLimits();
    const JsValue host = own(JS_NewObject(context()));
    int index = 0;
    for (const auto& [name, function] : environment_.functions) {
      JS_SetPropertyStr(
          context(), host.get(), name.c_str(),
          JS_NewCFunctionMagic(context(), callHost, name.c_str(), 0, JS_CFUNC_generic_magic, index++));
    }
    const std::string text = "(function (host, exports) { 'use strict'; " + environment_.prelude + "\n})";
    const JsValue prelude =
        checked(JS_Eval(context(), text.c_str(), text.size(), "<prelude>", JS_EVAL_TYPE_GLOBAL));
    std::array arguments = {host.get(), exports_.get()};
    const JsValue result = checked(JS_Call(context(), prelude.get(), JS_UNDEFINED, 2, arguments.data()));
  }

  void resetLimits() {
    JS_UpdateStackTop(runtime_.get());
    polls_ = 0;
    deadline_ = std::chrono::steady_clock::now() + kMaxScriptTime;
  }

  [[nodiscard]] bool isOverTime() const {
    return polls_ > kMaxPolls || std::chrono::steady_clock::now() > deadline_;
  }

  bool mustStop() {
    ++polls_;
    return hostError_ || isOverTime();
  }

  void runJobs() {
    JSContext* ignored = nullptr;
    for (int jobs = 0; JS_IsJobPending(runtime_.get()); ++jobs) {
      if (jobs == kMaxPromiseJobs) polls_ = kMaxPolls + 1;
      if (isOverTime()) fail(own(JS_UNDEFINED));
      if (JS_ExecutePendingJob(runtime_.get(), &ignored) < 0) fail(own(JS_GetException(context())));
    }
    if (hostError_) std::rethrow_exception(hostError_);
    if (const std::vector<Rejection> unhandled = std::exchange(rejections_, {}); !unhandled.empty())
      fail(unhandled.front().reason);
  }

  void trackRejection(JSValue promise, JSValue reason, bool isHandled) {
    if (isHandled) {
      std::erase_if(rejections_, [&](const Rejection& each) {
        return JS_VALUE_GET_PTR(each.promise.get()) == JS_VALUE_GET_PTR(promise);
      });
    } else {
      rejections_.push_back({own(JS_DupValue(context(), promise)), own(JS_DupValue(context(), reason))});
    }
  }

  /// Calls `function` on behalf of QuickJS, through whose C frames no exception may pass.
  template <typename Result>
  Result guarded(Result failure, const auto& function) {
    try {
      return function();
    } catch (...) {
      if (!hostError_) hostError_ = std::current_exception();
      JS_ThrowInternalError(context(), "The script has been stopped.");
      return failure;
    }
  }

  static JSValue callHost(JSContext* context, JSValue /*self*/, int count, JSValue* values, int index) {
    State& state = of(context);
    return state.guarded(JS_EXCEPTION, [&] {
      Json arguments = Json::array();
      for (int i = 0; i < count; ++i) arguments.push_back(state.toJson(values[i]));
      try {
        return state.toValue(std::next(state.environment_.functions.begin(), index)->second(arguments));
      } catch (const Json::exception&) {
        return JS_ThrowTypeError(context, "An argument has the wrong type");
      }
    });
  }

  static char* resolveModule(JSContext* context, const char* importer, const char* name, void* /*opaque*/) {
    State& state = of(context);
    return state.guarded<char*>(nullptr, [&]() -> char* {
      const std::optional<std::size_t> from = state.pieceNamed(importer);
      const auto& find = state.environment_.findModule;
      const std::optional<CodePiece> found =
          find && from ? find(name, state.pieces_[*from].file) : std::nullopt;
      if (!found) {
        JS_ThrowReferenceError(context, "The module \"%s\" is not available", name);
        return nullptr;
      }
      const auto [known, isNew] = state.modules_.try_emplace(found->file);
      if (isNew) known->second = state.add(*found);
      return js_strdup(context, sourceNameOf(known->second).c_str());
    });
  }

  static JSModuleDef* loadModule(JSContext* context, const char* name, void* /*opaque*/) {
    State& state = of(context);
    const JsValue module = state.own(state.compile(state.pieceNamed(name).value_or(0), JS_EVAL_TYPE_MODULE));
    return JS_IsException(module.get()) ? nullptr : static_cast<JSModuleDef*>(JS_VALUE_GET_PTR(module.get()));
  }

  JSValue toValue(const Json& json) {
    const std::string text = toJsonLine(json);
    return JS_ParseJSON(context(), text.c_str(), text.size(), "<host>");
  }

  Json toJson(JSValue value) {
    const JsValue json = checked(JS_JSONStringify(context(), value, JS_UNDEFINED, JS_UNDEFINED));
    if (!JS_IsString(json.get())) return {};
    const std::string text = json.text();
    if (text.size() > kMaxResultBytes) throw ShaderError("script-limit", "The script gives too much data.");
    return parseJson(text);
  }

  JsValue checked(JSValue value) {
    if (JS_IsException(value)) fail(own(JS_GetException(context())));
    return own(value);
  }

  /// Returns the innermost line of a stack trace that is not in the prelude.
  [[nodiscard]] Location locateIn(const std::string& stack) const {
    static const Pattern place(R"((<source \d+>)(?::(\d{1,9}))?)");
    const std::optional<Match> match = place.find(stack);
    const std::optional<std::size_t> piece = match ? pieceNamed((*match)[1]) : std::nullopt;
    if (!piece) return {pieces_.empty() ? "" : pieces_.back().file};
    return locate(pieces_[*piece], std::max(1, static_cast<int>(leadingNumber((*match)[2]))));
  }

  [[noreturn]] void fail(const JsValue& thrown, const char* id = "script-error") {
    if (hostError_) std::rethrow_exception(hostError_);
    static const Pattern stackOverflow("stack overflow|call stack size");
    const bool isLate = isOverTime();
    std::string what = printable(thrown.text(), 200);
    if (what.ends_with('.')) what.pop_back();
    std::string limit;
    if (isLate) {
      limit = "it runs for too long";
    } else if (JS_IsNull(thrown.get()) || what.empty() || what.ends_with("out of memory")) {
      // Without memory, QuickJS may be unable to make the error or its text.
      limit = fmt::format("it needs more than {} MiB of memory", kMaxScriptMemory >> 20);
    } else if (stackOverflow.isIn(what)) {
      limit = "its calls are nested too deeply";
    }
    const Location location = locateIn(JS_IsObject(thrown.get()) ? thrown["stack"].text() : "");
    throw ShaderError({{.id = limit.empty() ? id : "script-limit",
                        .message = limit.empty() ? fmt::format("The script fails with {}.", what)
                                                 : fmt::format("The script was stopped, because {}.", limit),
                        .location = location}});
  }

  ScriptEnvironment environment_;
  std::unique_ptr<JSRuntime, decltype(&JS_FreeRuntime)> runtime_{JS_NewRuntime(), JS_FreeRuntime};
  std::unique_ptr<JSContext, decltype(&JS_FreeContext)> context_{
      runtime_ ? JS_NewContext(runtime_.get()) : nullptr, JS_FreeContext};
  JsValue exports_ = own(context_ ? JS_NewObject(context()) : JS_UNDEFINED);
  std::vector<Rejection> rejections_;
  std::vector<CodePiece> pieces_;
  std::map<std::string, std::size_t> modules_;  // These map a file to its index in `pieces_`.
  std::exception_ptr hostError_;
  int polls_ = 0;
  std::chrono::steady_clock::time_point deadline_;
};

ScriptEngine::ScriptEngine(ScriptEnvironment environment)
    : state_(std::make_unique<State>(std::move(environment))) {}

ScriptEngine::~ScriptEngine() = default;

void ScriptEngine::run(const CodePiece& script) {
  state_->run(script, JS_EVAL_TYPE_GLOBAL);
}

void ScriptEngine::runModule(const CodePiece& module) {
  state_->run(module, JS_EVAL_TYPE_MODULE);
}

Json ScriptEngine::call(const std::string& name, const Json& argument) {
  return state_->call(name, argument);
}

Location ScriptEngine::callSite() const {
  return state_->callSite();
}

}  // namespace mainimage
