#include "compat/os/http.h"

#include <curl/curl.h>
#include <fmt/format.h>

#include <cctype>
#include <functional>

#include "compat/base/diagnostic.h"
#include "compat/os/files.h"
#include "compat/os/platform.h"

namespace mainimage {
namespace {

constexpr std::chrono::seconds kTransferTimeout(300);

// Linking libcurl and the thirty libraries behind it would slow every start, and few runs download anything.
template <typename Function>
Function* curlFunction(const char* name) {
  void* function = loadFunction(kCurlLibrary, name);
  if (function == nullptr)
    throw SystemError("no-libcurl", "Downloads need libcurl 7.84 or later. Install it.");
  return reinterpret_cast<Function*>(function);
}

#define CURL_FUNCTION(name) curlFunction<decltype(name)>(#name)

template <typename Value>
Value curlInfo(CURL* curl, CURLINFO what) {
  Value value{};
  CURL_FUNCTION(curl_easy_getinfo)(curl, what, &value);
  return value;
}

struct Receiver {
  std::string body;
  std::size_t maxBytes;
};

std::size_t receive(const char* bytes, std::size_t /*unit*/, std::size_t count, Receiver* receiver) {
  if (receiver->body.size() + count > receiver->maxBytes) return 0;
  receiver->body.append(bytes, count);
  return count;
}

int isStopped(const std::stop_token* stop, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return stop->stop_requested() ? 1 : 0;
}

HttpResponse::Failure failureOf(CURLcode code) {
  using enum HttpResponse::Failure;
  switch (code) {
    case CURLE_OK: return None;
    case CURLE_OPERATION_TIMEDOUT: return TimedOut;
    case CURLE_WRITE_ERROR:
    case CURLE_FILESIZE_EXCEEDED: return TooLarge;
    case CURLE_ABORTED_BY_CALLBACK: return Cancelled;
    case CURLE_PARTIAL_FILE:
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_HTTP2_STREAM: return CutShort;
    default: return Unreachable;
  }
}

}  // namespace

std::string percentEncoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char c : text) {
    const bool isPlain = std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
    encoded += isPlain ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return encoded;
}

HttpClient::HttpClient(std::chrono::seconds stallTimeout, std::stop_token stop)
    : curl_(CURL_FUNCTION(curl_easy_init)(), CURL_FUNCTION(curl_easy_cleanup)), stop_(std::move(stop)) {
  const auto set = std::bind_front(CURL_FUNCTION(curl_easy_setopt), curl_.get());
  set(CURLOPT_USERAGENT, "mainimage");
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_ACCEPT_ENCODING, "");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, static_cast<long>(stallTimeout.count()));
  set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(stallTimeout.count()));
  set(CURLOPT_LOW_SPEED_LIMIT, 1000L);
  set(CURLOPT_TIMEOUT, static_cast<long>(kTransferTimeout.count()));
  set(CURLOPT_WRITEFUNCTION, receive);
  set(CURLOPT_XFERINFOFUNCTION, isStopped);
  set(CURLOPT_XFERINFODATA, &stop_);
  set(CURLOPT_NOPROGRESS, 0L);
}

HttpResponse HttpClient::get(const std::string& url, std::size_t maxBytes) {
  Receiver receiver{.maxBytes = maxBytes};
  const auto set = std::bind_front(CURL_FUNCTION(curl_easy_setopt), curl_.get());
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_WRITEDATA, &receiver);
  set(CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(maxBytes));
  const CURLcode code = CURL_FUNCTION(curl_easy_perform)(curl_.get());

  const char* redirect = curlInfo<const char*>(curl_.get(), CURLINFO_REDIRECT_URL);
  curl_header* header = nullptr;
  return {.failure = failureOf(code),
          .reason = CURL_FUNCTION(curl_easy_strerror)(code),
          .status = curlInfo<long>(curl_.get(), CURLINFO_RESPONSE_CODE),
          .body = std::move(receiver.body),
          .redirect = redirect == nullptr ? "" : redirect,
          .retryAfter = std::chrono::seconds(curlInfo<curl_off_t>(curl_.get(), CURLINFO_RETRY_AFTER)),
          .isChallenge = CURL_FUNCTION(curl_easy_header)(curl_.get(), "cf-mitigated", 0, CURLH_HEADER, -1,
                                                         &header) == CURLHE_OK};
}

}  // namespace mainimage
