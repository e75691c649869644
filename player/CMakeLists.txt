find_package(SDL2 REQUIRED)

add_library(mainimage_player STATIC)
mainimage_sources(mainimage_player ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(mainimage_player PUBLIC mainimage_runtime SDL2::SDL2)
mainimage_link_parts()
