// Only the .cpp files of this folder include this, so that no other code depends on libuv.
#pragma once

#include <uv.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <span>

namespace mainimage {

/// Calls one of the uv_fs_ functions synchronously. Returns its result, which is negative after a failure.
template <typename Function, typename... Arguments>
int fileCall(Function function, Arguments... arguments) {
  uv_fs_t request;
  const int result = function(nullptr, &request, arguments..., nullptr);
  uv_fs_req_cleanup(&request);
  return result;
}

/// These return zeros after a failure.
inline uv_stat_t fileStatus(int descriptor) {
  uv_fs_t request;
  return uv_fs_fstat(nullptr, &request, descriptor, nullptr) == 0 ? request.statbuf : uv_stat_t();
}

inline uv_stat_t fileStatus(const std::filesystem::path& path) {
  uv_fs_t request;
  const uv_stat_t status =
      uv_fs_stat(nullptr, &request, path.string().c_str(), nullptr) == 0 ? request.statbuf : uv_stat_t();
  uv_fs_req_cleanup(&request);
  return status;
}

/// Returns the time since 1970. MinGW's last_write_time() has only whole seconds.
inline std::chrono::nanoseconds writeTimeOf(const uv_stat_t& status) {
  return std::chrono::seconds(status.st_mtim.tv_sec) + std::chrono::nanoseconds(status.st_mtim.tv_nsec);
}

template <typename Byte>
uv_buf_t bufferOf(std::span<Byte> bytes) {
  return uv_buf_init(const_cast<char*>(reinterpret_cast<const char*>(bytes.data())), bytes.size());
}

/// Reads at `offset`, or at the current position if that is negative. Returns the count, or an error code.
inline int readSome(int descriptor, std::span<std::byte> bytes, std::int64_t offset = -1) {
  const uv_buf_t buffer = bufferOf(bytes);
  int count = UV_EINTR;
  while (count == UV_EINTR) count = fileCall(uv_fs_read, descriptor, &buffer, 1, offset);
  return count;
}

}  // namespace mainimage
