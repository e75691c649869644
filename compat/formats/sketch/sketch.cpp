#include "compat/formats/sketch/sketch.h"

#include "compat/formats/sketch/interpreter.h"

namespace mainimage::p5 {

Sketch readSketch(std::string_view script, const std::string& fragmentFile) {
  constexpr std::size_t kScriptBytes = std::size_t{1} << 20;
  constexpr int kMaxEvaluations = 6;
  const Node tree = parseScript(script.substr(0, kScriptBytes));
  // A variable that turns out to change may open branches that change others, so walk until nothing is new.
  CarriedState carried;
  for (int walk = 1;; ++walk) {
    Interpreter interpreter(carried, fragmentFile);
    interpreter.run(tree);
    if (interpreter.carried() == carried || walk == kMaxEvaluations) return interpreter.sketch();
    carried = interpreter.carried();
  }
}

}  // namespace mainimage::p5
