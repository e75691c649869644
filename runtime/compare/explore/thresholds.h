// Finds the values of a shader's inputs at which its code changes course, and the keys that it tests.
//
// float t = iTime * .5; if (t > 35.) ...   gives iTime = 70
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "compat/glsl/emit/parse_pass.h"

namespace mainimage::compare {

/// This stands for the entry point's second parameter, and for gl_FragCoord. In a Sound pass it is the time.
constexpr const char* kPositionInput = "gl_FragCoord";

struct Threshold {
  std::string input;  // This is the name of a uniform, or kPositionInput.
  int component = 0;
  double value = 0;
  int guesses = 0;  // It counts the terms that were not constant, and were ignored.
};

struct TestedValues {
  std::vector<Threshold> thresholds;
  std::set<int> keys;
};

/// The analysis ignores the order of statements, so it finds too many values, which only cost frames.
/// `mayBeKeyboard` is asked about each uniform sampler, and with "" about the other samplers.
[[nodiscard]] TestedValues findTestedValues(const ParsedStage& stage,
                                            const std::function<bool(const std::string&)>& mayBeKeyboard);

}  // namespace mainimage::compare
