#include "compat/os/event_loop.h"

#include <fmt/format.h>

#include <array>

#include "compat/base/diagnostic.h"
#include "compat/os/libuv.h"
#include "compat/os/platform.h"

namespace mainimage {
namespace {

constexpr int kSocketBacklog = 32;

void checkSocket(int result, const std::string& action) {
  if (result < 0) throw SystemError("no-socket", fmt::format("Cannot {}: {}.", action, uv_strerror(result)));
}

/// Makes a handle with one of the uv_..._init functions. Its callbacks find `owner` in its `data`.
template <typename UvHandle, typename... Arguments>
LoopHandle makeHandle(int (*init)(uv_loop_t*, UvHandle*, Arguments...), uv_loop_t* loop, void* owner,
                      std::type_identity_t<Arguments>... arguments) {
  auto handle = std::make_unique<uv_any_handle>();
  checkSocket(init(loop, reinterpret_cast<UvHandle*>(handle.get()), arguments...), "wait for events");
  handle->handle.data = owner;
  return LoopHandle(handle.release());
}

void allocateReadBuffer(uv_handle_t* /*handle*/, std::size_t /*suggestedSize*/, uv_buf_t* buffer) {
  thread_local std::array<char, 1 << 16> bytes;
  *buffer = uv_buf_init(bytes.data(), bytes.size());
}

}  // namespace

void CloseLoopHandle::operator()(uv_any_handle* handle) const {
  uv_close(&handle->handle, [](uv_handle_t* closed) { delete reinterpret_cast<uv_any_handle*>(closed); });
}

EventLoop::EventLoop() : loop_(std::make_unique<uv_loop_t>()) {
  checkSocket(uv_loop_init(get()), "wait for events");
  handles_.push_back(makeHandle(uv_timer_init, get(), this));
  handles_.push_back(makeHandle(uv_async_init, get(), this, nullptr));
}

EventLoop::~EventLoop() {
  sentSignalListener_.reset();
  handles_.clear();
  while (uv_run(get(), UV_RUN_NOWAIT) != 0) continue;  // This frees the closed handles.
  uv_loop_close(get());
}

void EventLoop::wait(std::chrono::milliseconds timeout) {
  uv_update_time(get());
  const auto stop = [](uv_timer_t* timer) { uv_stop(timer->loop); };
  uv_timer_start(&handles_[0]->timer, stop, timeout.count(), 0);
  uv_run(get(), UV_RUN_ONCE);
  if (const int signal = sentSignal_.exchange(0)) onStopSignal_(signal);
}

std::jthread EventLoop::runOnThread(std::function<void()> afterWait) {
  return std::jthread([this, afterWait = std::move(afterWait)](const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { uv_async_send(&handles_[1]->async); });
    for (; !stop.stop_requested(); afterWait()) wait();
  });
}

void EventLoop::onStopSignal(std::function<void(int)> handler) {
  onStopSignal_ = std::move(handler);
  const auto call = [](uv_signal_t* handle, int signal) {
    static_cast<EventLoop*>(handle->data)->onStopSignal_(signal);
  };
  for (const int signal : stopSignalNumbers())
    uv_signal_start(&handles_.emplace_back(makeHandle(uv_signal_init, get(), this))->signal, call, signal);
  sentSignalListener_ = listenForSentSignals([this](int signal) {
    sentSignal_ = signal;
    uv_async_send(&handles_[1]->async);
  });
}

Stream::Stream(uv_loop_t* loop) : handle_(makeHandle(uv_pipe_init, loop, this, 0)) {}

Stream::Stream(EventLoop& loop, FileDescriptor pipe) : Stream(loop.get()) {
  startReading(uv_pipe_open(&handle_->pipe, pipe.release()));
}

Stream::Stream(EventLoop& loop, const std::filesystem::path& server) : Stream(loop.get()) {
  int status = 1;  // libuv's results are 0 or negative.
  uv_connect_t request{.data = &status};
  uv_pipe_connect(&request, &handle_->pipe, server.string().c_str(), [](uv_connect_t* done, int result) {
    *static_cast<int*>(done->data) = result;
    uv_stop(done->handle->loop);
  });
  while (status > 0) loop.wait();
  startReading(status == 0 && !isOwnServer(handle_->pipe) ? UV_EACCES : status);
}

void Stream::startReading(int status) {
  const auto append = [](uv_stream_t* handle, ssize_t count, const uv_buf_t* buffer) {
    Stream& stream = *static_cast<Stream*>(handle->data);
    if (count > 0) stream.received.append(buffer->base, count);
    stream.hasEnded |= count < 0;
  };
  hasEnded = status != 0 || uv_read_start(&handle_->stream, allocateReadBuffer, append) != 0;
}

void Stream::write(std::string bytes) {
  using Write = std::pair<uv_write_t, std::string>;
  auto* pending = new Write();
  pending->second = std::move(bytes);
  pending->first.data = pending;
  const uv_buf_t buffer = bufferOf(std::span<char>(pending->second));
  const auto release = [](uv_write_t* request, int /*status*/) { delete static_cast<Write*>(request->data); };
  if (uv_write(&pending->first, &handle_->stream, &buffer, 1, release) != 0) delete pending;
}

std::size_t Stream::unsentBytes() const {
  return uv_stream_get_write_queue_size(&handle_->stream);
}

LocalServer::LocalServer(EventLoop& loop, const std::filesystem::path& path)
    : path_(path), handle_(makeHandle(uv_pipe_init, loop.get(), this, 0)) {
  const std::string action = "listen at " + path.string();
  checkSocket(bindPrivateSocket(handle_->pipe, path.string()), action);
  const auto countClient = [](uv_stream_t* handle, int status) {
    if (status == 0) ++static_cast<LocalServer*>(handle->data)->waitingClients_;
  };
  checkSocket(uv_listen(&handle_->stream, kSocketBacklog, countClient), action);
}

bool LocalServer::isReachable() const {
  return isSocketStillBound(path_);
}

std::unique_ptr<Stream> LocalServer::accept() {
  // An attempt in vain would close a handle, and the loop does not sleep while one is closing.
  if (waitingClients_ == 0) return nullptr;
  --waitingClients_;
  std::unique_ptr<Stream> client(new Stream(handle_->handle.loop));
  client->startReading(uv_accept(&handle_->stream, &client->handle_->stream));
  return client->hasEnded ? nullptr : std::move(client);
}

UdpListener::UdpListener(EventLoop& loop, const std::string& host, int port)
    : handle_(makeHandle(uv_udp_init, loop.get(), this)) {
  sockaddr_in6 address{};
  if (uv_ip4_addr(host.c_str(), port, reinterpret_cast<sockaddr_in*>(&address)) != 0 &&
      uv_ip6_addr(host.c_str(), port, &address) != 0)
    throw InputError("bad-address", fmt::format("\"{}\" is not a numeric address such as 10.0.0.5.", host));
  checkSocket(uv_udp_bind(&handle_->udp, reinterpret_cast<const sockaddr*>(&address), 0),
              fmt::format("listen on UDP port {} of {}", port, host));
  const auto append = [](uv_udp_t* handle, ssize_t count, const uv_buf_t* buffer, const sockaddr*, unsigned) {
    if (count > 0) static_cast<UdpListener*>(handle->data)->packets.emplace_back(buffer->base, count);
  };
  uv_udp_recv_start(&handle_->udp, allocateReadBuffer, append);
}

std::string UdpListener::address() const {
  sockaddr_in6 address{};  // The port lies at the same offset in an IPv4 address.
  int size = sizeof address;
  std::array<char, INET6_ADDRSTRLEN> host{};
  uv_udp_getsockname(&handle_->udp, reinterpret_cast<sockaddr*>(&address), &size);
  uv_ip_name(reinterpret_cast<const sockaddr*>(&address), host.data(), host.size());
  return fmt::format("{}:{}", host.data(), ntohs(address.sin6_port));
}

}  // namespace mainimage
