cmake_minimum_required(VERSION 3.23)
project(embed LANGUAGES CXX)

set(MAINIMAGE_URL "" CACHE STRING "A git URL to build mainimage from; empty to use the installed one")
if(MAINIMAGE_URL)
  include(FetchContent)
  FetchContent_Declare(mainimage GIT_REPOSITORY ${MAINIMAGE_URL} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(mainimage)
else()
  find_package(mainimage 0.1 REQUIRED)
endif()

find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)

add_executable(embed main.cpp)
target_link_libraries(embed PRIVATE mainimage::mainimage glfw OpenGL::GL)
