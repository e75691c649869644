find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(spirv_cross_core REQUIRED)
find_package(spirv_cross_glsl REQUIRED)
target_link_libraries(mainimage_compat PRIVATE glslang::SPIRV spirv-cross-glsl)
# glslang's header hides its HLSL options without this.
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/unity/hlsl.cpp PROPERTIES COMPILE_DEFINITIONS ENABLE_HLSL)
