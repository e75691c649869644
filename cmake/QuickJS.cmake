# Makes mainimage::quickjs from the system's QuickJS or QuickJS-NG, which have the same interface where we use it.
find_path(QUICKJS_INCLUDE_DIR quickjs.h PATH_SUFFIXES qjs quickjs)
find_library(QUICKJS_LIBRARY NAMES qjs quickjs PATH_SUFFIXES quickjs)
if(QUICKJS_INCLUDE_DIR AND QUICKJS_LIBRARY)
  # The header states no version. Releases without this function have known faults that a script could exploit.
  file(STRINGS ${QUICKJS_INCLUDE_DIR}/quickjs.h quickjs_is_recent REGEX JS_GetAnyOpaque)
endif()
if(quickjs_is_recent)
  add_library(mainimage::quickjs INTERFACE IMPORTED)
  target_include_directories(mainimage::quickjs INTERFACE ${QUICKJS_INCLUDE_DIR})
  target_link_libraries(mainimage::quickjs INTERFACE ${QUICKJS_LIBRARY} Threads::Threads)
  return()
endif()

# Debian 12 has no QuickJS, so we build Debian 13's, whose source is on the same mirror.
execute_process(COMMAND apt-get indextargets --no-release-info --format "$(REPO_URI)" OUTPUT_VARIABLE repositories)
string(REGEX MATCH "[^\n]*/(debian|raspbian|ubuntu|ubuntu-ports)/" mirror "${repositories}")
if(NOT mirror AND NOT FETCHCONTENT_SOURCE_DIR_QUICKJS)
  message(FATAL_ERROR "QuickJS 2025-04-26 or later was not found. Install it or QuickJS-NG, or set "
                      "FETCHCONTENT_SOURCE_DIR_QUICKJS to a folder with QuickJS's source.")
endif()
set(archive q/quickjs/quickjs_2025.04.26.orig.tar.xz)
if(POLICY CMP0135) # Unpacked files get the current time.
  cmake_policy(SET CMP0135 NEW)
endif()
include(FetchContent)
FetchContent_Declare(quickjs URL ${mirror}pool/main/${archive} ${mirror}pool/universe/${archive}
                     URL_HASH SHA256=ec81da5b3249ed648dbc7df4a1654988910e66a118d9b71cb63534216efcfbbe)
FetchContent_MakeAvailable(quickjs)

# quickjs-libc.c, which would give scripts files and processes, is left out.
set(quickjs_sources cutils.c dtoa.c libregexp.c libunicode.c quickjs.c)
list(TRANSFORM quickjs_sources PREPEND ${quickjs_SOURCE_DIR}/)
add_library(mainimage_quickjs STATIC ${quickjs_sources})
add_library(mainimage::quickjs ALIAS mainimage_quickjs)
set_target_properties(mainimage_quickjs PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
target_compile_definitions(mainimage_quickjs PRIVATE _GNU_SOURCE CONFIG_VERSION="2025-04-26")
target_compile_options(mainimage_quickjs PRIVATE -O2 -fwrapv -fno-sanitize=all -w) # As a package would be built.
target_link_libraries(mainimage_quickjs PRIVATE Threads::Threads)
# The source folder itself has a file VERSION, which some file systems would take for <version>.
file(COPY ${quickjs_SOURCE_DIR}/quickjs.h DESTINATION ${quickjs_BINARY_DIR}/include)
target_include_directories(mainimage_quickjs SYSTEM INTERFACE ${quickjs_BINARY_DIR}/include)
set(MAINIMAGE_NOTICE_libquickjs ${quickjs_SOURCE_DIR}/LICENSE)
