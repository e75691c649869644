mainimage_embed(kiosk/renderer/standby.glsl standby_shader.h kStandbyShader)

add_library(mainimage_player STATIC)
mainimage_sources(mainimage_player ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(mainimage_player
  PUBLIC mainimage_export SDL2::SDL2
  PRIVATE mainimage::imgui mainimage::toml PkgConfig::LIBLO)
if(WIN32)
  target_link_libraries(mainimage_player PRIVATE dwrite strmiids)
  target_compile_definitions(mainimage_player PRIVATE WIN32) # liblo's headers test this, which strict C++ lacks.
else()
  target_link_libraries(mainimage_player PRIVATE PkgConfig::EGL PkgConfig::PULSE)
endif()
