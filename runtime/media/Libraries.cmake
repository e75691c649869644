pkg_check_modules(EXIF REQUIRED IMPORTED_TARGET libexif)
target_link_libraries(mainimage_runtime PRIVATE PkgConfig::EXIF)

# The letters of the font's stand-in are built in, so that it is the same on every machine.
find_file(MAINIMAGE_ATLAS_FONT DejaVuSansMono.ttf REQUIRED PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-mono-fonts TTF truetype)
target_compile_definitions(mainimage_runtime PRIVATE MAINIMAGE_ATLAS_FONT="${MAINIMAGE_ATLAS_FONT}")
