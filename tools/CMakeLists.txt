find_package(CLI11 REQUIRED)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(TURBOJPEG REQUIRED IMPORTED_TARGET libturbojpeg)

add_library(mainimage_export STATIC)
mainimage_sources(mainimage_export export)
target_link_libraries(mainimage_export PUBLIC mainimage_runtime PRIVATE PkgConfig::ISAL PkgConfig::TURBOJPEG)

add_library(mainimage_manual STATIC)
mainimage_sources(mainimage_manual manual)
target_link_libraries(mainimage_manual PUBLIC mainimage_compat)

mainimage_embed(${PROJECT_SOURCE_DIR}/samples/dunes.glsl default_sample.h kDefaultSample)

add_executable(mainimage)
mainimage_sources(mainimage commands)
target_link_libraries(mainimage PRIVATE mainimage_export mainimage_manual mainimage_player CLI11::CLI11)
target_compile_definitions(mainimage PRIVATE MAINIMAGE_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to compile and has no hot path, so it is compiled once and lightly.
target_compile_options(mainimage PRIVATE $<$<CONFIG:Release>:-Og>)
set_target_properties(mainimage PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} UNITY_BUILD ON UNITY_BUILD_MODE BATCH UNITY_BUILD_BATCH_SIZE 0)
mainimage_link_parts()
