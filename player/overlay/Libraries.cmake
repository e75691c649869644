pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui stb)
target_link_libraries(mainimage_player PRIVATE PkgConfig::IMGUI)
