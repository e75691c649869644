// Pipes to child processes, and the named pipes that stand for local sockets.
#include <fmt/format.h>
#include <uv.h>

#include <aclapi.h>
#include <sddl.h>

#include "compat/os/files.h"
#include "compat/os/platform.h"
#include "compat/os/system.h"
#include "compat/os/windows.h"

namespace mainimage {
namespace {

using LocalMemory = std::unique_ptr<void, decltype(&LocalFree)>;

std::string textOfSid(PSID sid) {
  char* text = nullptr;
  if (ConvertSidToStringSidA(sid, &text) == 0) return "";
  const LocalMemory owner(text, LocalFree);
  return text;
}

/// `kind` is TokenUser, or TokenOwner for the owner of what this process creates.
std::string ownSid(TOKEN_INFORMATION_CLASS kind) {
  HANDLE token = nullptr;
  OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token);
  const Handle owner(token);
  alignas(TOKEN_USER) std::array<char, sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE> user{};
  DWORD size = 0;
  GetTokenInformation(token, kind, user.data(), user.size(), &size);
  return textOfSid(*reinterpret_cast<const PSID*>(user.data()));  // Both answers start with it.
}

void CALLBACK cancelRead(void* pipe, BOOLEAN /*isTimer*/) {
  CancelIoEx(pipe, nullptr);
}

}  // namespace

int makePipe(std::array<int, 2>& ends) {
  std::array<HANDLE, 2> handles{};
  if (CreatePipe(&handles[0], &handles[1], nullptr, 1 << 20) == 0)
    return uv_translate_sys_error(GetLastError());
  ends = {uv_open_osfhandle(handles[0]), uv_open_osfhandle(handles[1])};
  return 0;
}

// A pipe cannot be waited for. But a read of no bytes blocks until there are some, and can be cancelled.
bool waitUntilReadable(int pipe, std::chrono::milliseconds timeout) {
  const HANDLE handle = handleOf(pipe);
  DWORD count = 0;
  if (PeekNamedPipe(handle, nullptr, 0, nullptr, &count, nullptr) == 0 || count > 0) return true;
  HANDLE timer = nullptr;
  const auto period = static_cast<DWORD>(timeout.count());  // It repeats, in case it fires before the read.
  if (CreateTimerQueueTimer(&timer, nullptr, cancelRead, handle, period, period, WT_EXECUTEDEFAULT) == 0)
    return false;
  char none = 0;
  const bool isCancelled =
      ReadFile(handle, &none, 0, &count, nullptr) == 0 && GetLastError() == ERROR_OPERATION_ABORTED;
  DeleteTimerQueueTimer(nullptr, timer, INVALID_HANDLE_VALUE);
  return !isCancelled;
}

std::filesystem::path privateSocketPath(const std::string& name, bool /*createsFolder*/) {
  // As on Linux, processes with another runtime folder have sockets of their own.
  const std::string runtime = environmentValue("XDG_RUNTIME_DIR");
  return fmt::format(R"(\\.\pipe\mainimage-{}-{}{})", ownSid(TokenUser), name,
                     runtime.empty() ? "" : fmt::format("-{:x}", std::hash<std::string>()(runtime)));
}

// libuv's pipe starts with the default rights, by which other users could connect but not write.
int bindPrivateSocket(uv_pipe_s& server, const std::string& path) {
  if (const int error = uv_pipe_bind(&server, path.c_str())) return error;
  PSECURITY_DESCRIPTOR rights = nullptr;
  ConvertStringSecurityDescriptorToSecurityDescriptorA(
      fmt::format("D:P(A;;FA;;;{})", ownSid(TokenUser)).c_str(), SDDL_REVISION_1, &rights, nullptr);
  const LocalMemory owner(rights, LocalFree);
  const bool isPrivate =
      rights != nullptr && SetKernelObjectSecurity(server.handle, DACL_SECURITY_INFORMATION, rights) != 0;
  return isPrivate ? 0 : UV_EACCES;
}

bool isSocketStillBound(const std::filesystem::path& /*path*/) {
  return true;  // A named pipe cannot be removed.
}

// Any user can create a pipe of any name. What an elevated process creates belongs to the administrators.
bool isOwnServer(const uv_pipe_s& client) {
  PSID user = nullptr;
  PSECURITY_DESCRIPTOR rights = nullptr;
  GetSecurityInfo(client.handle, SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION, &user, nullptr, nullptr,
                  nullptr, &rights);
  const LocalMemory owner(rights, LocalFree);
  if (user == nullptr) return false;
  const std::string sid = textOfSid(user);
  return sid == ownSid(TokenUser) || sid == ownSid(TokenOwner) ||
         IsWellKnownSid(user, WinBuiltinAdministratorsSid) != 0;
}

}  // namespace mainimage
