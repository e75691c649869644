# One is compiled from its headers and the other linked statically: a shared library slows every start.
find_path(TOML_FOLDER toml++/toml.h REQUIRED)
find_library(LIBLO NAMES liblo.a lo REQUIRED)
target_include_directories(mainimage_player SYSTEM PRIVATE ${TOML_FOLDER})
target_link_libraries(mainimage_player PRIVATE ${LIBLO})

mainimage_embed(${CMAKE_CURRENT_LIST_DIR}/stage/standby.glsl standby_shader.h kStandbyShader)
