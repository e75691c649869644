#include "tests/compat/formats/shadertoy/fake_server.h"

#include <httplib.h>

#include <atomic>
#include <mutex>
#include <thread>

#include "tests/support/platform.h"

namespace mainimage::test {

struct FakeShadertoy::State {
  httplib::Server server;
  int port = 0;
  std::thread thread;
  std::atomic<bool> isClosing = false;

  std::mutex mutex;
  std::map<std::string, std::string> shaders;
  std::map<std::string, std::vector<Reply>> replies;
  std::vector<std::string> requests;

  Reply replyTo(const httplib::Request& request) {
    const std::scoped_lock lock(mutex);
    requests.push_back(request.target);
    if (const auto found = replies.find(request.path); found != replies.end()) {
      Reply reply = found->second.front();
      if (found->second.size() > 1) found->second.erase(found->second.begin());
      return reply;
    }
    const std::string api = "/api/v1/shaders/";
    if (!request.path.starts_with(api)) return {.body = "<html>Not Found</html>", .status = 404};
    if (request.get_param_value("key") != kKey) return {R"({"Error":"Invalid key"})"};
    const auto shader = shaders.find(request.path.substr(api.size()));
    if (shader == shaders.end()) return {R"({"Error":"Shader not found"})"};
    return {R"({"Shader":)" + shader->second + "}"};
  }

  void send(const Reply& reply, httplib::Response& response) {
    response.status = reply.status;
    for (const auto& [name, value] : reply.headers) response.set_header(name, value);
    if (reply.fault == Reply::Fault::None) return response.set_content(reply.body, reply.type);
    response.set_chunked_content_provider(reply.type, [this, reply](std::size_t, httplib::DataSink& sink) {
      const bool isHeard = sink.write(reply.body.data(), reply.body.size());
      if (reply.fault == Reply::Fault::Stalls) std::ignore = eventually([this] { return isClosing.load(); });
      return isHeard && reply.fault == Reply::Fault::NeverEnds;
    });
  }
};

FakeShadertoy::FakeShadertoy() : state_(std::make_unique<State>()) {
  setVariable("no_proxy", "127.0.0.1");
  State& state = *state_;
  state.server.Get(".*", [&state](const httplib::Request& request, httplib::Response& response) {
    state.send(state.replyTo(request), response);
  });
  state.server.set_tcp_nodelay(true);
  state.server.set_keep_alive_timeout(1);
  state.port = state.server.bind_to_any_port("127.0.0.1");
  state.thread = std::thread([&state] { state.server.listen_after_bind(); });
  std::ignore = eventually([&state] { return state.server.is_running(); });
}

FakeShadertoy::~FakeShadertoy() {
  state_->isClosing = true;
  state_->server.stop();
  state_->thread.join();
}

void FakeShadertoy::publish(const std::string& id, const std::string& json) {
  const std::scoped_lock lock(state_->mutex);
  state_->shaders[id] = json;
}

void FakeShadertoy::answer(const std::string& path, std::vector<Reply> replies) {
  const std::scoped_lock lock(state_->mutex);
  state_->replies[path] = std::move(replies);
}

std::string FakeShadertoy::address() const {
  return "http://127.0.0.1:" + std::to_string(state_->port);
}

Words FakeShadertoy::environment(const TempFolder& data) const {
  return {"MAINIMAGE_OFFLINE=", "MAINIMAGE_SITE=" + address(), std::string("SHADERTOY_API_KEY=") + kKey,
          "XDG_DATA_HOME=" + data.path().string()};
}

std::vector<std::string> FakeShadertoy::requests() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->requests;
}

Reply challengeReply() {
  return {"<!DOCTYPE html><html><head><title>Just a moment...</title></head></html>",
          403,
          {{"cf-mitigated", "challenge"}},
          "text/html"};
}

Reply redirectTo(const std::string& address) {
  return {.status = 302, .headers = {{"Location", address}}};
}

}  // namespace mainimage::test
