find_program(GLAD glad REQUIRED)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
# The archive, so that a host's own stb, and the switches that it sets there, never stand in for ours.
find_library(STB_LIBRARY NAMES libstb.a stb HINTS ${STB_LIBRARY_DIRS} REQUIRED)
pkg_check_modules(TURBOJPEG REQUIRED IMPORTED_TARGET libturbojpeg)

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

add_library(mainimage_runtime STATIC)
mainimage_sources(mainimage_runtime ${CMAKE_CURRENT_SOURCE_DIR})
mainimage_shareable(mainimage_runtime)
target_link_libraries(mainimage_runtime
  PUBLIC mainimage_compat mainimage_glad Threads::Threads
  PRIVATE ${STB_LIBRARY} PkgConfig::STB PkgConfig::TURBOJPEG)

# Only the program makes contexts of its own, and the library must not bring EGL along with this folder.
set_source_files_properties(gl/headless_context_linux.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(MAINIMAGE_PROGRAM)
  pkg_check_modules(EGL REQUIRED IMPORTED_TARGET egl)
  target_link_libraries(mainimage_runtime PRIVATE PkgConfig::EGL)
else()
  set_source_files_properties(gl/headless_context_linux.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
mainimage_link_parts()
