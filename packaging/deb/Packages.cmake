set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "" CACHE STRING "The packages' maintainer, as NAME <ADDRESS>")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "ShaderToy-compatible shader runtime and player")

# Names a component's package, and gives it the files that Debian asks of every one.
function(mainimage_deb component name section description)
  string(TOUPPER ${component} key)
  set(CPACK_DEBIAN_${key}_PACKAGE_NAME ${name} PARENT_SCOPE)
  set(CPACK_DEBIAN_${key}_PACKAGE_SOURCE mainimage PARENT_SCOPE)
  set(CPACK_DEBIAN_${key}_PACKAGE_SECTION ${section} PARENT_SCOPE)
  set(CPACK_DEBIAN_${key}_DESCRIPTION "${description}" PARENT_SCOPE)
  set(CPACK_COMPONENTS_ALL ${CPACK_COMPONENTS_ALL} ${component} PARENT_SCOPE)
  if(NOT CPACK_PACKAGE_CONTACT)
    return()
  endif()
  string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
  set(changelog ${CMAKE_CURRENT_BINARY_DIR}/${component}/changelog)
  configure_file(deb/changelog.in ${changelog} @ONLY)
  execute_process(COMMAND gzip --best --no-name --force ${changelog} COMMAND_ERROR_IS_FATAL ANY)
  install(FILES ${changelog}.gz DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${name} COMPONENT ${component})
  if(component STREQUAL "library")
    install(FILES deb/lintian-overrides DESTINATION ${CMAKE_INSTALL_DATADIR}/lintian/overrides RENAME ${name}
            COMPONENT ${component})
  endif()
endfunction()

if(MAINIMAGE_PROGRAM)
  mainimage_deb(program mainimage graphics
    "Plays ShaderToy shaders in a window or as a kiosk, renders them to images,
video and sound without a display, and checks, ports and compares them.")
  # dpkg-shlibdeps sees neither what is loaded on demand (libcurl and more; GL, by EGL and SDL) nor child processes.
  set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS
      "ffmpeg, fontconfig, fonts-dejavu-core, libcurl4 (>= 7.84), libegl-mesa0, libgl1, libgl1-mesa-dri, libgles2")
  if(CPACK_PACKAGE_CONTACT)
    foreach(library IN LISTS MAINIMAGE_LOADED_ON_DEMAND)
      execute_process(COMMAND dpkg-query --search ${library} COMMAND sed "s/: .*//"
                      COMMAND xargs dpkg-query --show --showformat [[, ${Package} (>= ${source:Upstream-Version})]]
                      OUTPUT_VARIABLE package COMMAND_ERROR_IS_FATAL ANY)
      string(APPEND CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "${package}")
    endforeach()
  endif()
  set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS "ca-certificates, libdecor-0-plugin-1-cairo")
endif()

if(MAINIMAGE_LIBRARY)
  mainimage_deb(library libmainimage${library_version} libs
    "Draws ShaderToy shaders into another program's OpenGL or OpenGL ES context.
This package has the shared library.")
  set(CPACK_DEBIAN_LIBRARY_PACKAGE_SUGGESTS ffmpeg)
  set(CPACK_DEBIAN_LIBRARY_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/triggers)
  mainimage_deb(dev libmainimage-dev libdevel
    "Draws ShaderToy shaders into another program's OpenGL or OpenGL ES context.
This package has the header, files for CMake and pkg-config, and an example.")
  set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "libmainimage${library_version} (= ${PROJECT_VERSION})")
endif()

include(CPack)
