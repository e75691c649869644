cmake_minimum_required(VERSION 3.23)
project(host LANGUAGES CXX)

find_package(mainimage 0.1 REQUIRED)
add_executable(host host_windows.cpp)
target_link_libraries(host PRIVATE mainimage::mainimage opengl32)
