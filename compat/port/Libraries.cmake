find_package(spirv_cross_hlsl REQUIRED)
target_link_libraries(mainimage_compat PRIVATE spirv-cross-hlsl)

mainimage_embed(${CMAKE_CURRENT_LIST_DIR}/web/passes.js passes_script.h kPassesScript)
mainimage_embed(${CMAKE_CURRENT_LIST_DIR}/web/date.js date_script.h kDateScript)
mainimage_embed(${CMAKE_CURRENT_LIST_DIR}/web/page.js page_script.h kPageScript)
mainimage_embed(${CMAKE_CURRENT_LIST_DIR}/web/page.html page_template.h kPageTemplate)
mainimage_embed(${CMAKE_CURRENT_LIST_DIR}/unity/Inputs.cs unity_script.h kUnityScript)
