// The shared library cannot be executed, so it starts this program as its worker process. The program loads
// the library and runs one task.
#include "compat/os/files.h"

#include "compat/os/system.h"

int main(int argc, char** argv) {
  const std::vector<std::string> words = mainimage::programArguments(argc, argv);
  mainimage::setUpProgram();
  if (words.size() == 2)
    reinterpret_cast<void (*)()>(mainimage::loadFunction(words[1].c_str(), "mainimageServeTask"))();
  return 2;
}
