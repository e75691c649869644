# The archives come first where there are any, since each shared library slows every start.
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(gumbo REQUIRED IMPORTED_TARGET gumbo)
find_library(RE2_LIBRARY NAMES libre2.a re2 HINTS ${re2_LIBRARY_DIRS} REQUIRED)
find_library(GUMBO_LIBRARY NAMES libgumbo.a gumbo HINTS ${gumbo_LIBRARY_DIRS} REQUIRED)
target_link_libraries(mainimage_compat PRIVATE ${RE2_LIBRARY} ${GUMBO_LIBRARY} PkgConfig::re2 PkgConfig::gumbo)
