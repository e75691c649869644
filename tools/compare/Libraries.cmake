find_library(MODP_BASE64 modpbase64 REQUIRED)
mainimage_embed(${CMAKE_CURRENT_LIST_DIR}/report/report.html report_page.h kReportPage)

add_library(mainimage_compare STATIC)
mainimage_sources(mainimage_compare ${CMAKE_CURRENT_LIST_DIR})
target_link_libraries(mainimage_compare PUBLIC mainimage_export PRIVATE ${MODP_BASE64})
target_link_libraries(mainimage PRIVATE mainimage_compare)
