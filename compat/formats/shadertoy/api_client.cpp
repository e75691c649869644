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
    "open the shader in your browser, save it with the bookmarklet (`mainimage fetch --bookmarklet` makes "
    "it), and play that file.";

bool isWebPage(std::string_view body) {
  return trim(body.substr(0, 1024)).starts_with('<');
}

bool isChallenge(const HttpResponse& answer) {
  const auto mentions = [&](const char* words) { return answer.body.find(words) != std::string::npos; };
  // Cloudflare's challenge script is also on ordinary pages, so its presence does not indicate a challenge.
  return answer.isChallenge || (isWebPage(answer.body) && (answer.status == 403 || mentions("_cf_chl_opt") ||
                                                           mentions("Just a moment")));
}

bool isWorthRetrying(const HttpResponse& answer) {
  if (answer.failure != Failure::None) return answer.failure == Failure::CutShort;
  return (answer.status == 429 || answer.status >= 500) && !isChallenge(answer);
}

// A stored file is never downloaded again, so an error page or a truncated image must not be stored.
bool looksComplete(std::string_view path, std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return bytes.rfind("IEND") != std::string_view::npos;
  if (bytes.starts_with("\xFF\xD8")) return bytes.rfind("\xFF\xD9") != std::string_view::npos;
  if (path.ends_with(".png") || path.ends_with(".jpg")) return false;
  return !bytes.empty() && !isWebPage(bytes) && !bytes.starts_with('{');
}

void checkTransfer(const HttpResponse& answer, const std::string& base, std::size_t maxBytes) {
  switch (answer.failure) {
    case Failure::None: return;
    case Failure::Cancelled: throw InputError("cancelled", "The download was cancelled.");
    case Failure::TooLarge:
      throw InputError("bad-download",
                       fmt::format("Shadertoy's response is over the limit of {} MiB.", maxBytes >> 20));
    default:
      throw InputError("no-network",
                       fmt::format("Cannot {} {} ({}). Check the network connection and any proxy, and try "
                                   "again. Use --offline to play shaders that are already downloaded.",
                                   answer.failure == Failure::CutShort ? "finish a download from" : "reach",
                                   base, answer.reason));
  }
}

void checkRefusal(const HttpResponse& answer) {
  if (isChallenge(answer)) {
    throw InputError("site-challenge",
                     fmt::format("Shadertoy answered with a browser challenge, which it has sent to programs "
                                 "since October 2025, and mainimage does not bypass it. Instead, {}",
                                 kUseBookmarklet));
  }
  if (!isWorthRetrying(answer)) return;
  const std::string when =
      answer.retryAfter > 0s ? fmt::format("in {} seconds", answer.retryAfter.count()) : "later";
  const char* state = answer.status == 429 ? "limits the rate of requests, and a key allows 1500 a month"
                                           : "is out of service";
  throw InputError("site-busy",
                   fmt::format("Shadertoy {} (HTTP {}). Try again {}.", state, answer.status, when));
}

Json jsonOrNull(const std::string& text) {
  try {
    return parseJson(text);
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

ShadertoyClient::ShadertoyClient(ApiSettings settings, const std::stop_token& stop)
    : settings_(std::move(settings)), stop_(stop), http_(settings_.stallTimeout, stop) {}

std::string ShadertoyClient::shader(const std::string& id) {
  if (settings_.key.empty()) {
    throw InputError(
        "no-key",
        fmt::format("Downloading the shader {} needs a key for Shadertoy's API. Get one at "
                    "https://www.shadertoy.com/myapps and put it in SHADERTOY_API_KEY. Without a key, {}",
                    id, kUseBookmarklet));
  }
  const HttpResponse answer =
      request(fmt::format("/api/v1/shaders/{}?key={}", percentEncoded(id), percentEncoded(settings_.key)),
              kMaxShaderResponseBytes);
  const Json json = jsonOrNull(answer.body);
  if (answer.status == 200 && json.contains("Shader")) return toJsonLine({{"Shader", json["Shader"]}});

  // The HTTP status of the API's errors is not documented, so the error text is checked first.
  const std::string error = json.contains("Error") && json["Error"].is_string() ? json["Error"] : "";
  const auto says = [&](const char* words) { return lowercase(error).find(words) != std::string::npos; };
  if (says("invalid key") || (error.empty() && answer.status == 401)) {
    throw InputError("bad-key",
                     "Shadertoy says that the key in SHADERTOY_API_KEY is invalid. Compare it with the one "
                     "at https://www.shadertoy.com/myapps.");
  }
  if (says("not found") || (error.empty() && answer.status == 404)) {
    throw InputError("not-in-api",
                     fmt::format("The shader {} was not found. The API serves only shaders published as "
                                 "\"Public + API\", and ids are case-sensitive. If the id is right, {}",
                                 id, kUseBookmarklet));
  }
  throw InputError("bad-answer",
                   fmt::format("Shadertoy answered with {} and no shader (HTTP {}). Try again later, or {}",
                               !error.empty()           ? '"' + quote(error) + '"'
                               : isWebPage(answer.body) ? "a web page"
                                                        : "unrecognised data",
                               answer.status, kUseBookmarklet));
}

std::string ShadertoyClient::media(const std::string& path) {
  HttpResponse answer = request(path, kMaxDownloadBytes);
  if (answer.status != 200)
    throw InputError("bad-download", fmt::format("Shadertoy answered with HTTP {}.", answer.status));
  if (!looksComplete(path, answer.body))
    throw InputError("bad-download", "Shadertoy's response is truncated or is not a media file.");
  return std::move(answer.body);
}

HttpResponse ShadertoyClient::request(const std::string& path, std::size_t maxBytes) {
  std::string url = settings_.base + path;
  for (int redirects = 0; redirects <= kMaxRedirects; ++redirects) {
    HttpResponse answer = getWithRetries(url, maxBytes);
    checkTransfer(answer, settings_.base, maxBytes);
    checkRefusal(answer);
    if (answer.redirect.empty()) return answer;
    url = answer.redirect;
    if (!url.starts_with(settings_.base + '/')) {
      throw InputError(
          "bad-download",
          fmt::format("Shadertoy redirects to {}, but mainimage downloads only from {}. Instead, {}",
                      quote(url.substr(0, url.find('?'))), settings_.base, kUseBookmarklet));
    }
  }
  throw InputError("bad-download",
                   fmt::format("Shadertoy redirects more than {} times. Try again later.", kMaxRedirects));
}

HttpResponse ShadertoyClient::getWithRetries(const std::string& url, std::size_t maxBytes) {
  for (int attempt = 1;; ++attempt) {
    if (stop_.stop_requested()) return {.failure = Failure::Cancelled};
    HttpResponse answer = http_.get(url, maxBytes);
    if (attempt == kMaxAttempts || !isWorthRetrying(answer) || answer.retryAfter > kMaxRetryWait)
      return answer;
    const auto pause = std::max<std::chrono::milliseconds>(std::max(answer.retryAfter, 0s), 250ms * attempt);
    std::mutex unshared;
    std::unique_lock lock(unshared);
    std::condition_variable_any().wait_for(lock, stop_, pause, [] { return false; });
  }
}

std::string ShadertoyClient::quote(std::string text) const {
  for (const std::string& secret : {settings_.key, percentEncoded(settings_.key)}) {
    for (std::size_t at = 0; !secret.empty() && (at = text.find(secret, at)) != std::string::npos;
         at += secret.size())
      text.replace(at, secret.size(), secret.size(), '*');
  }
  return printable(text, 200);
}

}  // namespace mainimage
