find_program(GLAD glad REQUIRED)
pkg_check_modules(EGL REQUIRED IMPORTED_TARGET egl)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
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
target_include_directories(mainimage_glad SYSTEM PUBLIC $<BUILD_INTERFACE:${glad_folder}/include>)

add_library(mainimage_runtime STATIC)
mainimage_sources(mainimage_runtime ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(mainimage_runtime
  PUBLIC mainimage_compat mainimage_glad Threads::Threads
  PRIVATE PkgConfig::EGL PkgConfig::STB PkgConfig::TURBOJPEG)
mainimage_link_parts()
