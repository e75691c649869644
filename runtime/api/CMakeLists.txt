add_library(mainimage_interface OBJECT)
mainimage_sources(mainimage_interface ${CMAKE_CURRENT_SOURCE_DIR})
mainimage_shareable(mainimage_interface)
target_include_directories(mainimage_interface PUBLIC include)
target_link_libraries(mainimage_interface PUBLIC mainimage_runtime)

if(NOT MAINIMAGE_LIBRARY)
  return()
endif()

# It is always shared: only so can it hide what it is made of, and ask no other package of a host.
add_library(mainimage_library SHARED)
add_library(mainimage::mainimage ALIAS mainimage_library)
target_sources(mainimage_library PUBLIC FILE_SET HEADERS BASE_DIRS include FILES include/mainimage/mainimage.h)
target_compile_features(mainimage_library INTERFACE cxx_std_17)
target_link_libraries(mainimage_library PRIVATE mainimage_interface)
target_link_options(mainimage_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
if(WIN32) # The version script chooses among all symbols, so the header needs no dllexport.
  target_link_options(mainimage_library PRIVATE LINKER:--export-all-symbols)
  target_link_options(mainimage_library INTERFACE ${MAINIMAGE_STACK_FLAG})
else()
  target_link_options(mainimage_library PRIVATE LINKER:--no-undefined LINKER:--as-needed)
endif()
# Until 1.0 a minor release may change the interface.
set_target_properties(mainimage_library PROPERTIES
  OUTPUT_NAME mainimage EXPORT_NAME mainimage LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

add_executable(mainimage_worker ../worker_main.cpp)
mainimage_flags(mainimage_worker)
target_link_libraries(mainimage_worker PRIVATE mainimage_compat)
target_link_options(mainimage_worker PRIVATE $<$<NOT:$<PLATFORM_ID:Windows>>:LINKER:--as-needed>)
set_target_properties(mainimage_worker PROPERTIES
  OUTPUT_NAME worker RUNTIME_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:mainimage_library>/${MAINIMAGE_WORKER_FOLDER})
add_dependencies(mainimage_library mainimage_worker)
