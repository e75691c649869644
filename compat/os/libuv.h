// Only the .cpp files of this folder include this, so that no other code depends on libuv.
#pragma once

#include <uv.h>

#include <cstdint>
#include <span>
#include <string>
#include <system_error>

namespace mainimage {

/// Calls one of the uv_fs_ functions synchronously. Returns its result, which is negative after a failure.
template <typename Function, typename... Arguments>
int fileCall(Function function, Arguments... arguments) {
  uv_fs_t request;
  const int result = function(nullptr, &request, arguments..., nullptr);
  uv_fs_req_cleanup(&request);
  return result;
}

/// Returns zeros after a failure.
inline uv_stat_t fileStatus(int descriptor) {
  uv_fs_t request;
  return uv_fs_fstat(nullptr, &request, descriptor, nullptr) == 0 ? request.statbuf : uv_stat_t();
}

inline std::string errorText(int code) {
  return std::generic_category().message(-code);  // This is strerror's wording, not libuv's.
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
