#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compat/formats/shadertoy/api_client.h"
#include "tests/support/process.h"

namespace mainimage::test {

struct Reply {
  enum class Fault { None, BreaksOff, Stalls, NeverEnds };

  std::string body;
  int status = 200;
  std::map<std::string, std::string> headers;
  std::string type = "application/octet-stream";
  Fault fault = Fault::None;
};

/// A server on the loopback interface that answers as Shadertoy and its API are known to.
class FakeShadertoy {
 public:
  static constexpr const char* kKey = "Secret7Key";

  FakeShadertoy();
  ~FakeShadertoy();
  FakeShadertoy(const FakeShadertoy&) = delete;
  FakeShadertoy& operator=(const FakeShadertoy&) = delete;

  /// Publishes a shader as "Public + API". `json` is the bare shader.
  void publish(const std::string& id, const std::string& json);
  /// Answers `path` with each reply in turn, and then with the last again. It comes before the API's own
  /// rules.
  void answer(const std::string& path, std::vector<Reply> replies);
  void serve(const std::string& path, std::string body) { answer(path, {{std::move(body)}}); }

  [[nodiscard]] std::string address() const;
  [[nodiscard]] ApiSettings access() const { return {address(), kKey}; }
  /// What points a program at this server, and keeps its files in `data`.
  [[nodiscard]] Words environment(const TempFolder& data) const;
  /// The path and query of every request so far.
  [[nodiscard]] std::vector<std::string> requests() const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

/// What Cloudflare sends to a program.
[[nodiscard]] Reply challengeReply();
[[nodiscard]] Reply redirectTo(const std::string& address);

}  // namespace mainimage::test
