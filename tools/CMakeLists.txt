mainimage_embed(../samples/dunes.glsl default_sample.h kDefaultSample)

add_executable(mainimage)
mainimage_sources(mainimage cli)
target_link_libraries(mainimage PRIVATE mainimage_player CLI11::CLI11)
target_compile_definitions(mainimage PRIVATE MAINIMAGE_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to compile and has no hot path, so it is compiled once and lightly.
target_compile_options(mainimage PRIVATE $<$<CONFIG:Release>:-Og>)
set_target_properties(mainimage PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} UNITY_BUILD ON UNITY_BUILD_MODE BATCH UNITY_BUILD_BATCH_SIZE 0)

# Most runs need none of these. SDL and PulseAudio alone bring fifty more libraries.
include(${PROJECT_SOURCE_DIR}/cmake/LoadOnDemand.cmake)
mainimage_load_on_demand(mainimage SDL2::SDL2 OpenEXR::OpenEXRCore ${JPEG_LIBRARIES} ${LIBLO_LINK_LIBRARIES}
                         ${PULSE_LINK_LIBRARIES} ${MINIZIP_LINK_LIBRARIES} ${TURBOJPEG_LINK_LIBRARIES} ${WEBP_LINK_LIBRARIES})
