find_package(GTest REQUIRED)
include(GoogleTest)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)

add_executable(mainimage_tests)
mainimage_sources(mainimage_tests support compat runtime player tools docs golden stored)
target_sources(mainimage_tests PRIVATE ../tools/cli/terminal/progress.cpp)
target_link_libraries(mainimage_tests PRIVATE mainimage_interface mainimage_player GTest::gmock PkgConfig::HTTPLIB)
target_compile_definitions(mainimage_tests PRIVATE
  MAINIMAGE_PROGRAM="$<TARGET_FILE:mainimage>" MAINIMAGE_ROOT="${PROJECT_SOURCE_DIR}")
target_compile_options(mainimage_tests PRIVATE -O0)
target_precompile_headers(mainimage_tests PRIVATE <gmock/gmock.h> <filesystem> <fmt/format.h>)
add_dependencies(mainimage_tests mainimage)

if(NOT WIN32)
  pkg_check_modules(XCB REQUIRED IMPORTED_TARGET xcb)
  add_library(fake_gpu_reset MODULE preload/fake_gpu_reset.c)
  target_link_libraries(fake_gpu_reset PRIVATE ${CMAKE_DL_LIBS})
  target_link_libraries(mainimage_tests PRIVATE PkgConfig::XCB)
  target_compile_definitions(mainimage_tests PRIVATE MAINIMAGE_FAKE_GPU_RESET="$<TARGET_FILE:fake_gpu_reset>")
  add_dependencies(mainimage_tests fake_gpu_reset)
endif()

gtest_discover_tests(mainimage_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)

# Mesa can pose as the oldest drivers that the library supports, with the compatibility profile's extra state.
add_test(NAME Library.WorksOnTheOldestDrivers COMMAND mainimage_tests --gtest_filter=EffectTest.*)
set_tests_properties(Library.WorksOnTheOldestDrivers PROPERTIES
  ENVIRONMENT "MESA_GL_VERSION_OVERRIDE=3.3COMPAT;MESA_GLES_VERSION_OVERRIDE=3.0")

if(MAINIMAGE_FUZZ)
  add_subdirectory(fuzz)
endif()
