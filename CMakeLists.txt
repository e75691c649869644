cmake_minimum_required(VERSION 3.22)
project(mainimage VERSION 0.1.0 DESCRIPTION "A ShaderToy-compatible shader runtime and player" LANGUAGES C CXX)

option(MAINIMAGE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MAINIMAGE_LIBRARY "Build the library for embedding" OFF)
option(MAINIMAGE_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/Targets.cmake)

# Each folder links only those above it.
add_subdirectory(compat)
add_subdirectory(runtime)
add_subdirectory(player)
add_subdirectory(tools)

if(MAINIMAGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
