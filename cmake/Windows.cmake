# What every target needs on Windows, where the compiler is MinGW-w64.
enable_language(RC)

set(windows_files ${PROJECT_SOURCE_DIR}/packaging/windows)
configure_file(${windows_files}/program.rc.in program.rc @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${windows_files}/definitions.txt)
file(STRINGS ${windows_files}/definitions.txt windows_definitions REGEX "^[^#]")

# The limits on nesting assume that a thread has 8 MiB of stack, as on Linux. The library's hosts need it too.
set(MAINIMAGE_STACK_FLAG -Wl,--stack,8388608)

function(mainimage_windows_flags target)
  target_compile_definitions(${target} PRIVATE ${windows_definitions})
  # A unit may have more than the 32,767 sections of an ordinary object file.
  target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
  # GCC would keep values in registers that its own copy of an inline function spares. The linker may pick another
  # unit's copy, which overwrites them.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-ipa-ra>)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "EXECUTABLE")
    target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/program.rc)
    set_source_files_properties(${PROJECT_BINARY_DIR}/program.rc PROPERTIES
      OBJECT_DEPENDS "${windows_files}/mainimage.ico;${windows_files}/program.manifest")
    target_link_options(${target} PRIVATE ${MAINIMAGE_STACK_FLAG})
  endif()
endfunction()
