find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(glslang REQUIRED)

# Cached translations are kept by this digest, so no change of the translator can meet an old one.
file(GLOB translator CONFIGURE_DEPENDS glsl/* parse/* rewrite/* translate/*)
set(digest ${PROJECT_BINARY_DIR}/generated/translator_digest.h)
add_custom_command(
  OUTPUT ${digest}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${translator}" -DOUTPUT=${digest} -P ${PROJECT_SOURCE_DIR}/cmake/WriteDigest.cmake
  DEPENDS ${translator}
  VERBATIM)

add_library(mainimage_compat STATIC ${digest})
mainimage_sources(mainimage_compat ${CMAKE_CURRENT_SOURCE_DIR})
mainimage_shareable(mainimage_compat)
target_link_libraries(mainimage_compat
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE glslang::glslang glslang::glslang-default-resource-limits)
mainimage_link_parts()
