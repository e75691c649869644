pkg_check_modules(XCB REQUIRED IMPORTED_TARGET xcb)
target_link_libraries(mainimage_tests PRIVATE PkgConfig::XCB)
