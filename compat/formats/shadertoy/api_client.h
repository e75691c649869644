#pragma once

#include <chrono>
#include <stop_token>
#include <string>

#include "compat/os/http.h"

namespace mainimage {

// docs/reference/shadertoy.md lists these limits for users.
constexpr std::size_t kMaxShaderResponseBytes = std::size_t{16} << 20;
constexpr std::size_t kMaxDownloadBytes = std::size_t{64} << 20;
constexpr std::chrono::seconds kMaxRetryWait{20};  // A longer Retry-After ends the download.
constexpr int kMaxAttempts = 3;
constexpr int kMaxRedirects = 5;

struct ApiSettings {
  std::string base = "https://www.shadertoy.com";  // The URL has no trailing slash.
  std::string key;
  std::chrono::seconds stallTimeout{10};  // It applies to connecting, and to a transfer below 1 kB/s.
};

/// Requests shaders and media from Shadertoy, and from no other host. Every failure is an Error that says
/// what to do next, and never contains the API key.
class ShadertoyClient {
 public:
  ShadertoyClient(ApiSettings settings, const std::stop_token& stop);

  /// Returns a shader's JSON, as {"Shader": ...}.
  [[nodiscard]] std::string shader(const std::string& id);

  /// Returns the file at a path such as /media/a/x.png. The error's id is "bad-download" if the problem
  /// concerns only this file.
  [[nodiscard]] std::string media(const std::string& path);

 private:
  /// Returns the final response, after redirects and retries.
  [[nodiscard]] HttpResponse request(const std::string& path, std::size_t maxBytes);
  [[nodiscard]] HttpResponse getWithRetries(const std::string& url, std::size_t maxBytes);
  /// Makes text from the server safe to show in a message.
  [[nodiscard]] std::string quote(std::string text) const;

  ApiSettings settings_;
  std::stop_token stop_;
  HttpClient http_;
};

}  // namespace mainimage
