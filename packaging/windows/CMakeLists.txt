# Installs everything into one folder, which runs from wherever it is put.

if(MAINIMAGE_PROGRAM)
  target_sources(mainimage PRIVATE discrete_gpu_windows.cpp)
  # As a GUI program it opens no console on a double click, but a terminal would not wait for it. So it has a copy
  # that is marked as a console program, mainimage.com, which a terminal finds first.
  set_target_properties(mainimage PROPERTIES WIN32_EXECUTABLE ON)
  set(console_copy ${PROJECT_BINARY_DIR}/mainimage.com)
  add_custom_command(
    OUTPUT ${console_copy}
    COMMAND ${CMAKE_OBJCOPY} --subsystem console $<$<CONFIG:Release>:--strip-all> $<TARGET_FILE:mainimage> ${console_copy}
    DEPENDS mainimage
    COMMAND_EXPAND_LISTS)
  add_custom_target(mainimage_console ALL DEPENDS ${console_copy})

  install(TARGETS mainimage RUNTIME DESTINATION .)
  install(PROGRAMS ${console_copy} DESTINATION .)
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
