// Plays the shader that is named on the command line, in a GLFW window.
#include <GLFW/glfw3.h>
#include <mainimage/mainimage.h>

#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("Usage: embed SHADER");
  GLFWwindow* window = glfwInit() ? glfwCreateWindow(960, 540, "embed", nullptr, nullptr) : nullptr;
  if (window == nullptr) throw std::runtime_error("Cannot open a window.");
  glfwMakeContextCurrent(window);

  mainimage::Effect effect(mainimage::Source::fromFile(argv[1]), glfwGetProcAddress);
  for (int width = 0, height = 0; !glfwWindowShouldClose(window); glfwPollEvents()) {
    glfwGetFramebufferSize(window, &width, &height);
    glViewport(0, 0, width, height);
    effect.draw({glfwGetTime()});
    glfwSwapBuffers(window);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
