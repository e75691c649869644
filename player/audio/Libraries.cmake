# SDL loads this library already, so it adds nothing to a start.
pkg_check_modules(PULSE REQUIRED IMPORTED_TARGET libpulse)
target_link_libraries(mainimage_player PRIVATE PkgConfig::PULSE)
