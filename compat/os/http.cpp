#include "compat/os/http.h"

#include <curl/curl.h>
#include <fmt/format.h>

#include <cctype>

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

#define CURL_FUNCTION(name) curlFunction<decltype(name)>(#name)

struct HttpClient::Curl {
  decltype(&curl_easy_init) init = CURL_FUNCTION(curl_easy_init);
  decltype(&curl_easy_cleanup) cleanup = CURL_FUNCTION(curl_easy_cleanup);
  decltype(&curl_easy_setopt) setopt = CURL_FUNCTION(curl_easy_setopt);
  decltype(&curl_easy_perform) perform = CURL_FUNCTION(curl_easy_perform);
  decltype(&curl_easy_getinfo) getinfo = CURL_FUNCTION(curl_easy_getinfo);
  decltype(&curl_easy_header) header = CURL_FUNCTION(curl_easy_header);
  decltype(&curl_easy_strerror) strerror = CURL_FUNCTION(curl_easy_strerror);
  std::unique_ptr<CURL, decltype(cleanup)> handle{init(), cleanup};

  template <typename Value>
  void set(CURLoption option, Value value) const {
    setopt(handle.get(), option, value);
  }

  template <typename Value>
  [[nodiscard]] Value info(CURLINFO what) const {
    Value value{};
    getinfo(handle.get(), what, &value);
    return value;
  }
};

#undef CURL_FUNCTION

std::string percentEncoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char c : text) {
    const bool isPlain = std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
    encoded += isPlain ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return encoded;
}

HttpClient::HttpClient(std::chrono::seconds stallTimeout, std::stop_token stop)
    : curl_(std::make_unique<Curl>()), stop_(std::move(stop)) {
  curl_->set(CURLOPT_USERAGENT, "mainimage");
  curl_->set(CURLOPT_PROTOCOLS_STR, "http,https");
  curl_->set(CURLOPT_ACCEPT_ENCODING, "");
  curl_->set(CURLOPT_NOSIGNAL, 1L);
  curl_->set<long>(CURLOPT_CONNECTTIMEOUT, stallTimeout.count());
  curl_->set<long>(CURLOPT_LOW_SPEED_TIME, stallTimeout.count());
  curl_->set(CURLOPT_LOW_SPEED_LIMIT, 1000L);
  curl_->set<long>(CURLOPT_TIMEOUT, kTransferTimeout.count());
  curl_->set(CURLOPT_WRITEFUNCTION, receive);
  curl_->set(CURLOPT_XFERINFOFUNCTION, isStopped);
  curl_->set(CURLOPT_XFERINFODATA, &stop_);
  curl_->set(CURLOPT_NOPROGRESS, 0L);
}

HttpClient::~HttpClient() = default;

HttpResponse HttpClient::get(const std::string& url, std::size_t maxBytes) {
  Receiver receiver{.maxBytes = maxBytes};
  curl_->set(CURLOPT_URL, url.c_str());
  curl_->set(CURLOPT_WRITEDATA, &receiver);
  curl_->set<curl_off_t>(CURLOPT_MAXFILESIZE_LARGE, maxBytes);
  const CURLcode code = curl_->perform(curl_->handle.get());

  const char* redirect = curl_->info<const char*>(CURLINFO_REDIRECT_URL);
  curl_header* header = nullptr;
  return {.failure = failureOf(code),
          .reason = curl_->strerror(code),
          .status = curl_->info<long>(CURLINFO_RESPONSE_CODE),
          .body = std::move(receiver.body),
          .redirect = redirect == nullptr ? "" : redirect,
          .retryAfter = std::chrono::seconds(curl_->info<curl_off_t>(CURLINFO_RETRY_AFTER)),
          .isChallenge =
              curl_->header(curl_->handle.get(), "cf-mitigated", 0, CURLH_HEADER, -1, &header) == CURLHE_OK};
}

}  // namespace mainimage
