// A script that draws, with the library that it was written for and all that it loads.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compat/model/script.h"
#include "compat/script/engine.h"

namespace mainimage {

/// Returns the shader code that a script loads by that name, if there is any.
using ScriptCodeReader = std::function<std::optional<Code>(const std::string& name)>;

struct ScriptProgram {
  std::string vertex;
  std::string fragment;
  std::string settings;  // A library may say here how its format should complete the code.

  bool operator==(const ScriptProgram&) const = default;
};

struct ScriptControl {
  std::string name;
  UniformBinding binding;
};

struct ScriptPackage {
  std::string library;  // This is our own code, which follows browser.js and drawing.js in the prelude.
  Code scripts;
  std::size_t firstToRun = 0;     // The scripts before this one run only when they are imported.
  std::set<std::size_t> modules;  // Of the others, these are ES modules.
  /// The importing file and the name that it uses give one of the scripts.
  std::map<std::pair<std::string, std::string>, std::size_t> imports;
  std::map<std::string, std::string> elements;  // The text of the page's elements, by id.

  // tryScript() finds the rest. Later runs read no file.
  std::map<std::string, Code> files;
  std::vector<ScriptProgram> programs;  // These correspond to Shader::passes.
  std::vector<Channel> media;
  std::vector<ScriptControl> controls;
  std::map<std::string, Location> unsupported;  // What we do not reproduce, such as "text()".
};

/// Returns the type of each uniform that the code declares, by a rough search. An array's type ends in "[]".
[[nodiscard]] std::map<std::string, std::string> uniformTypesOf(const ScriptProgram& program);

using ScriptMeshes = std::vector<std::vector<float>>;

/// Runs a package's scripts in an engine of their own. Throws ShaderError.
class PackageRun {
 public:
  /// With `readCode`, this is a trial, which adds to its copy of the package whatever the scripts load.
  /// `preludeOf` may change the prelude.
  explicit PackageRun(ScriptPackage package, ScriptCodeReader readCode = {},
                      const std::function<std::string(const std::string&)>& preludeOf = {});

  /// Runs the scripts, and then their library's set-up. `input` is a ScriptInput.
  void setUp(const Json& input);
  void drawFrame(const Json& input);
  /// Both return what has been drawn since the last call. In the JSON, which may hold a trace's formulas,
  /// each call has its own `triangles`. See readScriptFrame().
  [[nodiscard]] ScriptFrame takeFrame();
  [[nodiscard]] Json takeFrameAsJson() { return engine_.call("takeFrame"); }
  /// This is as of the last takeFrame().
  [[nodiscard]] bool restartsOnResize() const { return restartsOnResize_; }

  [[nodiscard]] const ScriptPackage& package() const { return package_; }
  [[nodiscard]] ScriptEngine& engine() { return engine_; }

 private:
  [[nodiscard]] ScriptEnvironment environmentWith(std::string prelude);
  Json readCode(const std::string& name);
  Json addProgram(const ScriptProgram& program);
  Json addMedia(const std::string& kind, const std::string& path, const Sampler& sampler);
  Json addControl(const Json& description);
  Json reportUnsupported(const std::string& what);
  [[noreturn]] void refuse(const std::string& message) const;

  ScriptPackage package_;
  ScriptCodeReader readCode_;
  std::size_t controlCount_ = 0;
  ScriptMeshes meshes_;
  bool restartsOnResize_ = false;
  ScriptEngine engine_;
};

/// What the first frames of a script show.
struct ScriptTrial {
  std::vector<ScriptFrame> frames;
  std::optional<std::array<int, 2>> fixedSize;  // The canvas's size, if it depends on nothing.
};

/// Runs the first frames to complete `package`. Throws ShaderError.
[[nodiscard]] ScriptTrial tryScript(ScriptPackage& package, const ScriptCodeReader& readCode);

}  // namespace mainimage
