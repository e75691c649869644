# Each .cpp file but the harness is one libFuzzer program. tools/fuzz brings the compiler and its flags.
add_library(mainimage_fuzz_harness OBJECT harness.cpp)
mainimage_flags(mainimage_fuzz_harness)
target_link_libraries(mainimage_fuzz_harness PUBLIC mainimage_export mainimage_player)
target_link_options(mainimage_fuzz_harness INTERFACE -fsanitize=fuzzer)

file(GLOB targets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM targets harness.cpp)
foreach(source IN LISTS targets)
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${source})
  mainimage_flags(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE mainimage_fuzz_harness)
endforeach()
