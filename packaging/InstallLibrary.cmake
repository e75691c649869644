include(CMakePackageConfigHelpers)

get_target_property(library_version mainimage_library SOVERSION)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mainimage)

install(TARGETS mainimage_library EXPORT mainimage LIBRARY COMPONENT library NAMELINK_COMPONENT dev
        FILE_SET HEADERS COMPONENT dev INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS mainimage_worker DESTINATION ${CMAKE_INSTALL_LIBDIR}/${MAINIMAGE_WORKER_FOLDER} COMPONENT library)
mainimage_install_notices(library ${CMAKE_INSTALL_DATADIR}/doc/libmainimage${library_version} library)

# A host that fetches us ships the library, but has no use for the rest.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME dev)
install(EXPORT mainimage NAMESPACE mainimage:: FILE mainimageConfig.cmake DESTINATION ${config_folder})
write_basic_package_version_file(mainimageConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/mainimageConfigVersion.cmake DESTINATION ${config_folder})

file(RELATIVE_PATH include_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(mainimage.pc.in mainimage.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/mainimage.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(manual ${CMAKE_INSTALL_DATADIR}/doc/libmainimage-dev)
install(FILES ${PROJECT_SOURCE_DIR}/docs/guides/embedding.md DESTINATION ${manual})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/samples/embed DESTINATION ${manual})
mainimage_install_notices(dev ${manual} none)
