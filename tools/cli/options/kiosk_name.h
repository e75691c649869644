#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "compat/base/pattern.h"

namespace mainimage {

/// --name, which becomes a part of paths.
inline void addKioskNameOption(CLI::App& command, std::string& name) {
  const auto check = [](const std::string& text) {
    return Pattern(R"(\w[\w-]{0,31}\z)").matchAt(text) ? "" : "expected up to 32 letters, digits, _ and -";
  };
  command.add_option("--name", name, "The kiosk's name, for a user who runs several")
      ->type_name("NAME")
      ->capture_default_str()
      ->check(CLI::Validator(check, ""));
}

}  // namespace mainimage
