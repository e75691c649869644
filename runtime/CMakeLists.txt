set(glad_folder ${PROJECT_BINARY_DIR}/glad)
set(glad_extensions
    GL_ARB_buffer_storage GL_ARB_get_program_binary GL_ARB_texture_storage GL_EXT_buffer_storage
    GL_EXT_color_buffer_float GL_KHR_parallel_shader_compile GL_NV_compute_shader_derivatives
    GL_OES_texture_float_linear)
list(JOIN glad_extensions "," glad_extensions)
add_custom_command(
  OUTPUT ${glad_folder}/src/gl.c ${glad_folder}/include/glad/gl.h
  COMMAND ${GLAD} --reproducible --quiet --merge --api gl:core=4.5,gles2=3.2 --extensions ${glad_extensions}
          --out-path ${glad_folder} c
  VERBATIM)
add_library(mainimage_glad STATIC ${glad_folder}/src/gl.c)
mainimage_shareable(mainimage_glad)
target_include_directories(mainimage_glad SYSTEM PUBLIC $<BUILD_INTERFACE:${glad_folder}/include>)

# stb is a set of headers. It is compiled apart from our code, whose warnings it does not meet.
file(CONFIGURE OUTPUT stb.c CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#define STB_RECT_PACK_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_perlin.h>
#include <stb_rect_pack.h>
#include <stb_truetype.h>
]])
add_library(mainimage_stb STATIC ${CMAKE_CURRENT_BINARY_DIR}/stb.c)
mainimage_shareable(mainimage_stb)
target_link_libraries(mainimage_stb PUBLIC mainimage::stb)

add_library(mainimage_runtime STATIC)
mainimage_sources(mainimage_runtime gl media input render inspect)
mainimage_shareable(mainimage_runtime)
# The font has a file of its own, since Windows' assembler cannot return to an earlier section.
file(CONFIGURE OUTPUT atlas_font.c @ONLY CONTENT [[
__asm__(".section .rodata\n.globl mainimage_atlas_font, mainimage_atlas_font_end\n"
        "mainimage_atlas_font: .incbin \"@MAINIMAGE_ATLAS_FONT@\"\nmainimage_atlas_font_end:\n.text");
]])
target_sources(mainimage_runtime PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/atlas_font.c)
target_link_libraries(mainimage_runtime
  PUBLIC mainimage_compat mainimage_glad mainimage_stb Threads::Threads
  PRIVATE mainimage::kissfft PkgConfig::TURBOJPEG PkgConfig::WEBP ZLIB::ZLIB)

add_subdirectory(api)

# Only the program makes contexts and writes files, so the library is built without EGL and the encoders.
set(headless_context gl/context_pool.cpp gl/headless_context_linux.cpp gl/headless_context_windows.cpp)
set_source_files_properties(${headless_context} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT MAINIMAGE_PROGRAM)
  set_source_files_properties(${headless_context} PROPERTIES HEADER_FILE_ONLY ON)
  return()
endif()
target_link_libraries(mainimage_runtime PRIVATE $<IF:$<PLATFORM_ID:Windows>,opengl32,PkgConfig::EGL>)

mainimage_embed(compare/report/report.html report_page.h kReportPage)
add_library(mainimage_export STATIC)
mainimage_sources(mainimage_export export compare port)
target_link_libraries(mainimage_export PUBLIC mainimage_runtime PRIVATE JPEG::JPEG OpenEXR::OpenEXRCore PkgConfig::ISAL)
