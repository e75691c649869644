// Options whose values have a syntax of their own. A bad value is rejected while parsing.
#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "compat/base/limits.h"
#include "compat/model/uniforms.h"
#include "runtime/gl/size.h"

namespace mainimage {

/// Parses finite numbers with `separator` between them. Throws CLI::ValidationError, which quotes `form`.
[[nodiscard]] std::vector<double> parseNumbers(const std::string& text, char separator,
                                               const std::string& form);

/// Parses two whole numbers from 1 to `highest` in the same way.
[[nodiscard]] std::pair<int, int> parseCountPair(const std::string& text, char separator, int highest,
                                                 const std::string& form);

/// Adds --size WxH.
CLI::Option* addSizeOption(CLI::App& command, Size& size, const std::string& help,
                           int highest = limits::kMaxRenderSize);

/// Adds --start and --preroll.
void addStartOptions(CLI::App& command, double& startSeconds, double& prerollSeconds);

/// Adds --set NAME=V[,V...], which may be repeated.
void addSetOption(CLI::App& command, UniformValues& uniforms);

/// Unlike CLI::Range, this also refuses NaN.
[[nodiscard]] CLI::Validator numberBetween(double lowest, double highest);

/// Adds an option that takes a number from `lowest` to `highest`.
template <typename Number>
CLI::Option* addNumber(CLI::App& command, const char* name, const char* unit, Number& value, double lowest,
                       double highest, const std::string& help) {
  return command.add_option(name, value, help)->type_name(unit)->check(numberBetween(lowest, highest));
}

/// Adds an option that takes one of the keys of `choices`.
template <typename Value>
CLI::Option* addChoice(CLI::App& command, const std::string& name, Value& value,
                       const std::map<std::string, Value>& choices, const std::string& help) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) words.push_back(choice.first);
  const auto choose = [&value, choices](const std::string& word) { value = choices.at(word); };
  return command.add_option_function<std::string>(name, choose, help)
      ->check(CLI::IsMember(words))
      ->type_name("");
}

}  // namespace mainimage
