pkg_check_modules(EGL REQUIRED IMPORTED_TARGET egl)
target_link_libraries(mainimage_tests PRIVATE PkgConfig::EGL)

# Mesa can pose as the least that the library takes, and that with the old profile's further state.
add_test(NAME Library.HoldsOnTheOldestDrivers COMMAND mainimage_tests --gtest_filter=EffectTest.*)
set_tests_properties(Library.HoldsOnTheOldestDrivers PROPERTIES
  ENVIRONMENT "MESA_GL_VERSION_OVERRIDE=3.3COMPAT;MESA_GLES_VERSION_OVERRIDE=3.0")
