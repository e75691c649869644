cmake_minimum_required(VERSION 3.23)
project(mainimage VERSION 0.1.0 DESCRIPTION "A ShaderToy-compatible shader runtime and player" LANGUAGES C CXX)

include(CMakeDependentOption)
option(MAINIMAGE_LIBRARY "Build the library for embedding" ON)
option(MAINIMAGE_PROGRAM "Build the program, which needs SDL" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(MAINIMAGE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} MAINIMAGE_PROGRAM OFF)
option(MAINIMAGE_WERROR "Treat warnings as errors" OFF)

set(MAINIMAGE_WORKER_FOLDER mainimage-${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # There are none, and the scan rules out unity builds.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
elseif(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON) # A host builds us once, and from nothing.
endif()

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
if(WIN32)
  include(cmake/Windows.cmake)
endif()

# Each folder links only those above it.
add_subdirectory(compat)
add_subdirectory(runtime)
if(MAINIMAGE_PROGRAM)
  add_subdirectory(player)
  add_subdirectory(tools)
endif()
add_subdirectory(packaging)

if(MAINIMAGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
