# Gives a target every .cpp file in and below the given folders, with the project's flags.
function(mainimage_sources target)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  target_sources(${target} PRIVATE ${sources})
  # With CMAKE_UNITY_BUILD a folder is one unit, so that the system's headers are read once for it.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} unit)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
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
endfunction()

# For the targets that also go into the shared library. Hidden, their code is as fast as a program's.
function(mainimage_shareable target)
  if(MAINIMAGE_LIBRARY)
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
