find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(mainimage_tests)
mainimage_sources(mainimage_tests support compat runtime library player tools docs)
target_link_libraries(mainimage_tests PRIVATE mainimage_export mainimage_interface mainimage_player GTest::gmock)
target_compile_definitions(mainimage_tests PRIVATE
  MAINIMAGE_PROGRAM="$<TARGET_FILE:mainimage>" MAINIMAGE_ROOT="${PROJECT_SOURCE_DIR}")
target_compile_options(mainimage_tests PRIVATE -O0)
target_precompile_headers(mainimage_tests PRIVATE <gmock/gmock.h> <filesystem> <fmt/format.h>)
add_dependencies(mainimage_tests mainimage)
mainimage_link_parts()

gtest_discover_tests(mainimage_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)

if(MAINIMAGE_FUZZ)
  add_subdirectory(fuzz)
endif()
