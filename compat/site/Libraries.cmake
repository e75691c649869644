pkg_check_modules(CURL REQUIRED libcurl>=7.84)
pkg_check_modules(MINIZIP REQUIRED IMPORTED_TARGET minizip)
find_library(MODP_BASE64 modpbase64 REQUIRED)

# Only libcurl's headers: http_linux.cpp loads the library when something is downloaded.
target_include_directories(mainimage_compat SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
target_link_libraries(mainimage_compat PRIVATE PkgConfig::MINIZIP ${MODP_BASE64} ${CMAKE_DL_LIBS})

mainimage_embed(${CMAKE_CURRENT_LIST_DIR}/bookmarklet.js bookmarklet_script.h kBookmarkletScript)
