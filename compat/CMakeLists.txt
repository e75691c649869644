mainimage_embed(script/browser.js browser_script.h kBrowserScript)
mainimage_embed(formats/bonzomatic/spectrum.glsl spectrum_shader.h kSpectrumShader)
mainimage_embed(formats/p5/p5_passes.js p5_passes_script.h kP5PassesScript)
# The p5.js library is split, because a compiler need not accept a string over 64 KiB.
set(p5 formats/p5_library)
mainimage_embed("${p5}/maths.js;${p5}/vector.js;${p5}/color.js;${p5}/transform.js" p5_values_script.h kP5ValuesScript)
mainimage_embed("${p5}/page.js;${p5}/shader.js;${p5}/surface.js;${p5}/shapes.js" p5_drawing_script.h kP5DrawingScript)
mainimage_embed("${p5}/media.js;${p5}/events.js;${p5}/sketch.js" p5_sketch_script.h kP5SketchScript)
set(run formats/script/run)
mainimage_embed("${run}/drawing.js;${run}/events.js;${run}/css_color.js" drawing_script.h kDrawingScript)
mainimage_embed(formats/script/trace/trace.js trace_script.h kTraceScript)
mainimage_embed(formats/shadertoy/bookmarklet.html bookmarklet_page.h kBookmarkletPage)
mainimage_embed(formats/shadertoy/bookmarklet.js bookmarklet_script.h kBookmarkletScript)
set(three formats/three_library)
mainimage_embed("${three}/constants.js;${three}/math.js;${three}/color.js;${three}/geometry.js;${three}/scene.js"
                three_scene_script.h kThreeSceneScript)
mainimage_embed("${three}/textures.js;${three}/renderer.js;${three}/addons.js;${three}/panels.js;${three}/page.js"
                three_renderer_script.h kThreeRendererScript)
mainimage_embed(formats/three/chunks.glsl three_chunks.h kThreeChunks)
mainimage_embed(formats/three/example.html three_example.h kThreeExample)
mainimage_embed(formats/three/three_passes.js three_passes_script.h kThreePassesScript)
mainimage_embed(formats/unity/Inputs.cs unity_script.h kUnityScript)
mainimage_embed(formats/unity/Unlit.shader shaderlab_template.h kShaderLabTemplate)
mainimage_embed(formats/web/date.js date_script.h kDateScript)
mainimage_embed(formats/web/inputs.js inputs_script.h kInputsScript)
mainimage_embed(formats/web/page.html page_template.h kPageTemplate)
mainimage_embed(formats/web/page.js page_script.h kPageScript)
mainimage_embed(formats/web/passes.js passes_script.h kPassesScript)
mainimage_embed(formats/web/playback.js playback_script.h kPlaybackScript)
mainimage_embed(formats/web/webgl_passes.js webgl_passes_script.h kWebGlPassesScript)

# Cached translations are kept by this digest, so no change of the translator can meet an old one.
file(GLOB_RECURSE translator CONFIGURE_DEPENDS glsl/* base/code_lexer.*)
set(digest ${PROJECT_BINARY_DIR}/generated/translator_digest.h)
add_custom_command(
  OUTPUT ${digest}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${translator}" -DOUTPUT=${digest} -P ${PROJECT_SOURCE_DIR}/cmake/WriteDigest.cmake
  DEPENDS ${translator}
  VERBATIM)

add_custom_target(mainimage_digest DEPENDS ${digest})

add_library(mainimage_compat STATIC)
add_dependencies(mainimage_compat mainimage_digest)
mainimage_sources(mainimage_compat ${CMAKE_CURRENT_SOURCE_DIR})
mainimage_shareable(mainimage_compat)
# Only libcurl's headers are needed here: the library is loaded when something is downloaded.
target_include_directories(mainimage_compat SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
target_link_libraries(mainimage_compat
  PUBLIC fmt::fmt mainimage::utf8cpp nlohmann_json::nlohmann_json PkgConfig::ABSEIL
  PRIVATE glslang::glslang glslang::glslang-default-resource-limits glslang::SPIRV mainimage::quickjs mainimage::xxhash
          PkgConfig::GUMBO PkgConfig::LIBUV PkgConfig::MINIZIP PkgConfig::RE2 spirv-cross-glsl spirv-cross-hlsl ${CMAKE_DL_LIBS})
if(WIN32)
  target_link_libraries(mainimage_compat PRIVATE advapi32 ntdll ole32 psapi shell32 user32 uuid ws2_32)
  foreach(name mbrtowc _wopendir _wreaddir _wclosedir) # See os/mingw_windows.cpp.
    target_link_options(mainimage_compat INTERFACE LINKER:--wrap=${name},--undefined=__wrap_${name})
  endforeach()
endif()
# The shared library looks for its worker here, relative to itself.
target_compile_definitions(mainimage_compat PRIVATE MAINIMAGE_WORKER="${MAINIMAGE_WORKER_FOLDER}/worker")
