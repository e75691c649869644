# Installs everything into one folder, which runs from wherever it is put.

if(MAINIMAGE_PROGRAM)
  # As a GUI program it opens no console on a double click. A terminal does not wait for such a program, but it
  # looks for mainimage.com first, which runs it and waits.
  set_target_properties(mainimage PROPERTIES WIN32_EXECUTABLE ON)
  target_sources(mainimage PRIVATE discrete_gpu_windows.cpp)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/console_launcher_windows.cpp)
  add_executable(mainimage_console console_launcher_windows.cpp)
  mainimage_flags(mainimage_console)
  set_target_properties(mainimage_console PROPERTIES
    OUTPUT_NAME mainimage SUFFIX .com RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(mainimage mainimage_console)
  install(TARGETS mainimage_console RUNTIME DESTINATION .)
  endif()

  install(TARGETS mainimage RUNTIME DESTINATION .)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/samples DESTINATION .)
  install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION .)
endif()

if(MAINIMAGE_LIBRARY)
  include(CMakePackageConfigHelpers)
  install(TARGETS mainimage_library EXPORT mainimage RUNTIME DESTINATION . ARCHIVE DESTINATION lib
          FILE_SET HEADERS DESTINATION include INCLUDES DESTINATION include)
  install(TARGETS mainimage_worker RUNTIME DESTINATION ${MAINIMAGE_WORKER_FOLDER})
  install(EXPORT mainimage NAMESPACE mainimage:: FILE mainimageConfig.cmake DESTINATION lib/cmake/mainimage)
  write_basic_package_version_file(mainimageConfigVersion.cmake COMPATIBILITY SameMinorVersion)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/mainimageConfigVersion.cmake DESTINATION lib/cmake/mainimage)
endif()

install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION . RENAME LICENSE.txt)
if(MAINIMAGE_NOTICE_libquickjs)
  install(FILES ${MAINIMAGE_NOTICE_libquickjs} DESTINATION notices RENAME quickjs.txt)
endif()
