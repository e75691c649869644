# Gives a target every .cpp file in and below the given folders, with the project's flags. A file that has
# another system's name, as in files_linux.cpp, files_linux_test.cpp or linux/files.cpp, is left out.
function(mainimage_sources target)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
  set(windows_only "/windows/|_windows(_test)?\\.cpp$")
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/linux/|_(linux|posix)(_test)?\\.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX ${windows_only})
  endif()
  # With CMAKE_UNITY_BUILD a folder is one unit, so that the system's headers are read once for it.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} unit)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/${source})
    if(source MATCHES ${windows_only}) # The macros of windows.h would break the files that follow.
      set_source_files_properties(${PROJECT_SOURCE_DIR}/${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    else()
      set_source_files_properties(${PROJECT_SOURCE_DIR}/${source} PROPERTIES UNITY_GROUP ${unit})
    endif()
  endforeach()
  mainimage_flags(${target})
endfunction()

function(mainimage_flags target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> PRIVATE ${PROJECT_BINARY_DIR})
  # Designated initialisers leave fields at their defaults on purpose.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                                           $<$<BOOL:${MAINIMAGE_WERROR}>:-Werror>)
  # GCC 12 sees overlaps in std::string's concatenation that are not there (its bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  if(CMAKE_UNITY_BUILD) # GCC takes the files of a unit for headers, in which private types would be a fault.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  endif()
  if(WIN32)
    mainimage_windows_flags(${target})
  endif()
endfunction()

# For the targets that also go into the shared library. Hidden, their code is as fast as a program's.
function(mainimage_shareable target)
  if(MAINIMAGE_LIBRARY AND NOT WIN32) # A DLL knows neither setting.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
      C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  endif()
endfunction()

# Makes "generated/<header>", in which the constant `name` holds the text of `file`.
function(mainimage_embed files header name)
  set(text "")
  foreach(file IN LISTS files)
    cmake_path(ABSOLUTE_PATH file)
    file(READ ${file} part)
    string(APPEND text "${part}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${header} @ONLY CONTENT
       "#pragma once\nnamespace mainimage {\nconstexpr const char* @name@ = R\"embedded(@text@)embedded\";\n}\n")
endfunction()
