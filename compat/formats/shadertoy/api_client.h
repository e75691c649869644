#pragma once

#include <chrono>
#include <stop_token>
#include <string>

#include "compat/formats/shadertoy/limits.h"
#include "compat/os/http.h"

namespace mainimage {

struct ApiSettings {
  std::string base = "https://www.shadertoy.com";  // Without a final slash.
  std::string key;
  std::chrono::seconds stallTimeout = limits::kStallTimeout;
};

/// Asks the site, and no other host, for shaders and media. Every failure is an Error that says what to do
/// next and does not hold the key.
class ShadertoyClient {
 public:
  ShadertoyClient(ApiSettings access, const std::stop_token& stop);

  /// The JSON of a shader, as {"Shader": ...}.
  [[nodiscard]] std::string shader(const std::string& id);

  /// The bytes at a path such as /media/a/x.png, if they look like a whole file of that kind.
  /// The error's id is "bad-download" where only this one file is at fault.
  [[nodiscard]] std::string media(const std::string& path);

 private:
  /// The site's final word, after redirects and retries.
  [[nodiscard]] HttpResponse ask(const std::string& path, std::size_t mostBytes);
  [[nodiscard]] HttpResponse getWithRetries(const std::string& address, std::size_t mostBytes);
  /// Text from the server, fit for a message.
  [[nodiscard]] std::string quote(std::string text) const;

  ApiSettings access_;
  std::stop_token stop_;
  HttpClient http_;
};

}  // namespace mainimage
