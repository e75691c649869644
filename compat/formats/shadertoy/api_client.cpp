#include "compat/formats/shadertoy/api_client.h"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "compat/base/json.h"
#include "compat/base/text.h"

namespace mainimage {
namespace {

using namespace std::chrono_literals;
using Failure = HttpResponse::Failure;

constexpr const char* kUseBookmarklet =
    "open the shader in your browser and save it with the bookmarklet (`mainimage fetch --bookmarklet` "
    "makes it), then play that file";

bool isWebPage(std::string_view body) {
  return trim(body.substr(0, 1024)).starts_with('<');
}

bool isChallenge(const HttpResponse& answer) {
  const auto mentions = [&](const char* words) { return answer.body.find(words) != std::string::npos; };
  // Cloudflare's script for challenges is also on its ordinary pages, so that alone says nothing.
  return answer.isChallenge || (isWebPage(answer.body) && (answer.status == 403 || mentions("_cf_chl_opt") ||
                                                           mentions("Just a moment")));
}

bool isWorthRetrying(const HttpResponse& answer) {
  if (answer.failure != Failure::None) return answer.failure == Failure::CutShort;
  return (answer.status == 429 || answer.status >= 500) && !isChallenge(answer);
}

// A kept file is used for ever, so an error page or half a picture must not become one.
bool looksWhole(std::string_view path, std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return bytes.rfind("IEND") != std::string_view::npos;
  if (bytes.starts_with("\xFF\xD8")) return bytes.rfind("\xFF\xD9") != std::string_view::npos;
  if (path.ends_with(".png") || path.ends_with(".jpg")) return false;
  return !bytes.empty() && !isWebPage(bytes) && !bytes.starts_with('{');
}

void checkTransfer(const HttpResponse& answer, const std::string& base, std::size_t mostBytes) {
  switch (answer.failure) {
    case Failure::None: return;
    case Failure::Cancelled: throw InputError("cancelled", "the download was cancelled");
    case Failure::TooLarge:
      throw InputError("bad-download",
                       fmt::format("the site's answer is over the limit of {} MiB", mostBytes >> 20));
    default:
      throw InputError("no-network",
                       fmt::format("cannot {} {} ({}); check the network connection and any proxy, and try "
                                   "again. What was fetched before plays with --offline",
                                   answer.failure == Failure::CutShort ? "finish a download from" : "reach",
                                   base, answer.reason));
  }
}

void checkWelcome(const HttpResponse& answer) {
  if (isChallenge(answer)) {
    throw InputError("site-challenge",
                     fmt::format("the site answered with a browser challenge, as it has done to programs "
                                 "since October 2025, and mainimage does not get around that; {}",
                                 kUseBookmarklet));
  }
  if (!isWorthRetrying(answer)) return;
  const std::string when =
      answer.retryAfter > 0s ? fmt::format("in {} seconds", answer.retryAfter.count()) : "later";
  const char* state = answer.status == 429 ? "limits the rate of requests, and a key allows 1500 a month"
                                           : "is out of service";
  throw InputError("site-busy",
                   fmt::format("the site {} (HTTP {}); try again {}", state, answer.status, when));
}

Json jsonOrNull(const std::string& text) {
  try {
    return parseJson(text);
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

ShadertoyClient::ShadertoyClient(ApiSettings access, const std::stop_token& stop)
    : access_(std::move(access)), stop_(stop), http_(access_.stallTimeout, stop) {}

std::string ShadertoyClient::shader(const std::string& id) {
  if (access_.key.empty()) {
    throw InputError("no-key",
                     fmt::format("downloading the shader {} needs a key to the site's API: get one at "
                                 "https://www.shadertoy.com/myapps and put it in SHADERTOY_API_KEY. "
                                 "Without a key, {}",
                                 id, kUseBookmarklet));
  }
  const HttpResponse answer =
      ask(fmt::format("/api/v1/shaders/{}?key={}", percentEncoded(id), percentEncoded(access_.key)),
          limits::kAnswerBytes);
  const Json json = jsonOrNull(answer.body);
  if (answer.status == 200 && json.contains("Shader")) return toJsonLine({{"Shader", json["Shader"]}});

  // The status of the API's errors is not documented, so their words count first.
  const std::string error = json.contains("Error") && json["Error"].is_string() ? json["Error"] : "";
  const auto says = [&](const char* words) { return lowercase(error).find(words) != std::string::npos; };
  if (says("invalid key") || (error.empty() && answer.status == 401)) {
    throw InputError("bad-key",
                     "the site calls the key in SHADERTOY_API_KEY invalid; compare it with the one at "
                     "https://www.shadertoy.com/myapps");
  }
  if (says("not found") || (error.empty() && answer.status == 404)) {
    throw InputError(
        "not-in-api",
        fmt::format("the shader {} was not found: the API serves only those published as \"Public "
                    "+ API\", and ids are case-sensitive. If the id is right, {}",
                    id, kUseBookmarklet));
  }
  throw InputError("bad-answer",
                   fmt::format("the site answered with {} and no shader (HTTP {}); try again later, or {}",
                               !error.empty()           ? '"' + quote(error) + '"'
                               : isWebPage(answer.body) ? "a web page"
                                                        : "something unknown",
                               answer.status, kUseBookmarklet));
}

std::string ShadertoyClient::media(const std::string& path) {
  HttpResponse answer = ask(path, limits::kDownloadBytes);
  if (answer.status != 200)
    throw InputError("bad-download", fmt::format("the site answered with HTTP {}", answer.status));
  if (!looksWhole(path, answer.body))
    throw InputError("bad-download", "the site's answer is not a whole file of that kind");
  return std::move(answer.body);
}

HttpResponse ShadertoyClient::ask(const std::string& path, std::size_t mostBytes) {
  std::string address = access_.base + path;
  for (int redirects = 0; redirects <= limits::kMaxRedirects; ++redirects) {
    HttpResponse answer = getWithRetries(address, mostBytes);
    checkTransfer(answer, access_.base, mostBytes);
    checkWelcome(answer);
    if (answer.redirect.empty()) return answer;
    address = answer.redirect;
    if (!address.starts_with(access_.base + '/')) {
      throw InputError(
          "bad-download",
          fmt::format("the site redirects to {}, and downloads go only to {}; {}",
                      quote(address.substr(0, address.find('?'))), access_.base, kUseBookmarklet));
    }
  }
  throw InputError("bad-download", fmt::format("the site redirects more than {} times; try again later",
                                               limits::kMaxRedirects));
}

HttpResponse ShadertoyClient::getWithRetries(const std::string& address, std::size_t mostBytes) {
  for (int attempt = 1;; ++attempt) {
    if (stop_.stop_requested()) return {.failure = Failure::Cancelled};
    HttpResponse answer = http_.get(address, mostBytes);
    if (attempt == limits::kMaxAttempts || !isWorthRetrying(answer) || answer.retryAfter > limits::kRetryWait)
      return answer;
    const auto pause = std::max<std::chrono::milliseconds>(std::max(answer.retryAfter, 0s), 250ms * attempt);
    std::mutex unshared;
    std::unique_lock lock(unshared);
    std::condition_variable_any().wait_for(lock, stop_, pause, [] { return false; });
  }
}

std::string ShadertoyClient::quote(std::string text) const {
  for (const std::string& secret : {access_.key, percentEncoded(access_.key)}) {
    for (std::size_t at = 0; !secret.empty() && (at = text.find(secret, at)) != std::string::npos;
         at += secret.size())
      text.replace(at, secret.size(), secret.size(), '*');
  }
  return printable(text, 200);
}

}  // namespace mainimage
