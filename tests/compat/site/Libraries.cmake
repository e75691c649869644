pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
target_link_libraries(mainimage_tests PRIVATE PkgConfig::HTTPLIB)
