#include "compat/os/isolation.h"

#include <cstdlib>

#include "compat/os/child_process.h"
#include "compat/os/files.h"
#include "compat/os/platform.h"

namespace mainimage {

std::optional<Json> runIsolated(const std::string& task, const Json& input, ResourceLimits limits) {
  constexpr int kWallTimePerCpuTime = 12;  // This ends a worker that is blocked, even on a busy machine.
  // The request and reply use files, because SIGPIPE from a dead worker's pipe would kill the host program.
  const FileDescriptor request = memoryFile(toCbor({task, input, limits.cpuTime.count(), limits.bytes}));
  const FileDescriptor reply = memoryFile({});
  const std::filesystem::path library = ownSharedLibrary();
  const std::string program =
      library.empty() ? kOwnProgram : (library.parent_path() / MAINIMAGE_WORKER).string();
  ChildProcess worker({program, library.empty() ? std::string(kWorkerArgument) : library.string()},
                      {request.number(), reply.number(), -1}, ChildProcess::Group::Shared);
  if (!worker.waitFor(limits.cpuTime * kWallTimePerCpuTime)) return std::nullopt;
  // A host that ignores SIGCHLD leaves no exit status, so only a complete reply shows success.
  Json result = Json::from_cbor(peekFile(pathOf(reply.number())), true, false);
  return result.is_discarded() ? std::nullopt : std::optional(std::move(result));
}

void serveIsolatedTask(const IsolatedTasks& tasks) try {
  const Json request = Json::from_cbor(readAll(kStandardInput, "the request"));
  limitOwnResources(std::chrono::seconds(request.at(2).get<int>()), request.at(3));
  const std::string reply = toCbor(tasks.at(request.at(0))(request.at(1)));
  std::_Exit(writeAll(kStandardOutput, std::as_bytes(std::span(reply))));
} catch (const std::exception&) {
  std::_Exit(EXIT_FAILURE);
}

}  // namespace mainimage
