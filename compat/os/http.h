#pragma once

#include <chrono>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

namespace mainimage {

/// Escapes `text` so that it can stand in any part of a URL.
[[nodiscard]] std::string percentEncoded(std::string_view text);

struct HttpResponse {
  enum class Failure { None, Unreachable, TimedOut, CutShort, TooLarge, Cancelled };

  Failure failure = Failure::None;
  std::string reason;  // This describes the failure, and never quotes the URL.
  long status = 0;
  std::string body;
  std::string redirect;  // An absolute URL, if the response points to one.
  std::chrono::seconds retryAfter{0};
  bool isChallenge = false;  // Whether Cloudflare sent its bot check in place of the content.
};

/// Makes GET requests over a connection that stays open. It follows no redirect and keeps no cookie.
class HttpClient {
 public:
  /// Gives up after `stallTimeout` without progress. Throws SystemError if libcurl is not installed.
  HttpClient(std::chrono::seconds stallTimeout, std::stop_token stop);
  HttpClient(HttpClient&&) = delete;

  [[nodiscard]] HttpResponse get(const std::string& url, std::size_t maxBytes);

 private:
  std::unique_ptr<void, void (*)(void*)> curl_;
  std::stop_token stop_;
};

}  // namespace mainimage
