#include "compat/worker.h"

/// runtime/worker_main.cpp calls this. It is no part of the public interface.
extern "C" [[gnu::visibility("default")]] void mainimageServeTask() {
  mainimage::serveIsolatedTask(mainimage::workerTasks());
}
