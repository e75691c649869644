#pragma once

#include <chrono>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

namespace mainimage {

/// `text` as it can stand in any part of an address.
[[nodiscard]] std::string percentEncoded(std::string_view text);

struct HttpResponse {
  enum class Failure { None, Unreachable, TimedOut, CutShort, TooLarge, Cancelled };

  Failure failure = Failure::None;
  std::string reason;  // Of the failure. It never quotes the address.
  long status = 0;
  std::string body;
  std::string redirect;  // An absolute address, if the answer points to one.
  std::chrono::seconds retryAfter{0};
  bool isChallenge = false;  // Cloudflare says so in a header.
};

/// Single GET requests over a connection that stays open. It follows no redirect and keeps no cookie.
class HttpClient {
 public:
  /// Gives up after `stallTimeout` without progress. Throws SystemError if libcurl is not installed.
  HttpClient(std::chrono::seconds stallTimeout, std::stop_token stop);
  ~HttpClient();
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;

  [[nodiscard]] HttpResponse get(const std::string& address, std::size_t mostBytes);

 private:
  struct Curl;

  std::unique_ptr<Curl> curl_;
  std::stop_token stop_;
};

}  // namespace mainimage
