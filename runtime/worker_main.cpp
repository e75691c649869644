// The shared library cannot be executed, so it starts this program as its worker process. The program loads
// the library and runs one task.
#include "compat/os/files.h"

int main(int argc, char** argv) {
  if (argc == 2) reinterpret_cast<void (*)()>(mainimage::loadFunction(argv[1], "mainimageServeTask"))();
  return 2;
}
