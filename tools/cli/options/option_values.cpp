#include "tools/cli/options/option_values.h"

#include <fmt/format.h>

#include <cmath>

#include "compat/base/text.h"

namespace mainimage {

std::vector<double> parseNumbers(const std::string& text, char separator, const std::string& form) {
  std::vector<double> numbers;
  std::istringstream parts(text + separator);
  for (std::string part; std::getline(parts, part, separator);) {
    std::istringstream digits(part);
    if (!(digits >> numbers.emplace_back()) || !(digits >> std::ws).eof()) {
      throw CLI::ValidationError(fmt::format("Expected {}, not \"{}\".", form, printable(text)));
    }
  }
  return numbers;
}

std::pair<int, int> parseCountPair(const std::string& text, char separator, int highest,
                                   const std::string& form) {
  const std::vector<double> numbers = parseNumbers(text, separator, form);
  const auto isCount = [=](double number) {
    return number >= 1 && number <= highest && number == std::floor(number);
  };
  if (numbers.size() != 2 || !isCount(numbers[0]) || !isCount(numbers[1]))
    throw CLI::ValidationError("Expected " + form + '.');
  return {static_cast<int>(numbers[0]), static_cast<int>(numbers[1])};
}

CLI::Option* addSizeOption(CLI::App& command, Size& size, const std::string& help, int highest) {
  const auto read = [&size, highest](const std::string& text) {
    const std::string form = fmt::format("--size WxH in whole pixels from 1 to {}", highest);
    const auto [width, height] = parseCountPair(lowercase(text), 'x', highest, form);
    size = {width, height};
  };
  return command.add_option_function<std::string>("--size", read, help)
      ->type_name("WxH")
      ->default_str(fmt::format("{}x{}", size.width, size.height));
}

void addStartOptions(CLI::App& command, double& startSeconds, double& prerollSeconds) {
  addNumber(command, "--start", "SECONDS", startSeconds, -1e9, 1e9,
            "iTime at the first frame. Feedback is first run up to it from 0 (default: 0)");
  addNumber(command, "--preroll", "SECONDS", prerollSeconds, 0, 1e9,
            "Run feedback for only this long before --start. 0 starts with empty buffers and iFrame 0");
}

void addSetOption(CLI::App& command, UniformValues& uniforms) {
  const auto read = [&uniforms](const std::vector<std::string>& settings) {
    for (const std::string& setting : settings) {
      const std::size_t equals = setting.find('=');
      if (equals == std::string::npos) throw CLI::ValidationError("Expected --set NAME=V[,V...].");
      const std::string value = setting.substr(equals + 1);
      uniforms[setting.substr(0, equals)] = parseNumbers(value == "true"    ? "1"
                                                         : value == "false" ? "0"
                                                                            : value,
                                                         ',', "numbers after --set NAME=");
    }
  };
  command.add_option_function<std::vector<std::string>>("--set", read, "Set a uniform; may be repeated")
      ->type_name("NAME=V[,V...]")
      ->allow_extra_args(false);
}

CLI::Validator numberBetween(double lowest, double highest) {
  const std::string wanted = fmt::format("a number from {} to {}", lowest, highest);
  const auto check = [=](const std::string& text) {
    const std::vector<double> numbers = parseNumbers(text, ',', wanted);
    return numbers.size() == 1 && numbers[0] >= lowest && numbers[0] <= highest ? ""
                                                                                : "Expected " + wanted + '.';
  };
  return {check, ""};
}

}  // namespace mainimage
