#include "compat/worker.h"

#include "compat/formats/unity/hlsl.h"
#include "compat/media/media_library.h"
#include "compat/open_source.h"
#include "compat/shader_summary.h"

namespace mainimage {
namespace {

/// Returns the title, the author and the media files of a shader. They are empty if it is damaged.
Json summaryOf(const std::function<Shader()>& load) try {
  const Shader shader = load();
  std::vector<std::string> media;
  for (const Pass& pass : shader.passes) {
    for (const Channel& channel : pass.channels) {
      if (!needsFile(channel.kind)) continue;
      for (const std::filesystem::path& file : MediaLibrary().find(shader, channel))
        media.push_back(file.string());
    }
  }
  return {shader.info.title, shader.info.author, media};
} catch (const std::exception&) {
  return {"", "", Json::array()};
}

/// Returns a list for each file, with a summary of each shader in it.
Json summarizeFilesTask(const Json& files) {
  Json result = Json::array();
  for (const std::string& file : files.get<std::vector<std::string>>()) {
    Json& shaders = result.emplace_back(Json::array());
    try {
      if (!std::filesystem::is_regular_file(file)) continue;  // Reading a pipe would block.
      for (const auto& load : openSource(file).entries) shaders.push_back(summaryOf(load));
    } catch (const std::exception&) {  // The error is reported later, when the file is played.
    }
  }
  return result;
}

}  // namespace

IsolatedTasks workerTasks() {
  return {{"glsl-to-hlsl", unity::glslToHlslTask},
          {"hlsl-to-glsl", unity::hlslToGlslTask},
          {"summarize-files", summarizeFilesTask},
          {"summarize-sources", summarizeSourcesTask}};
}

}  // namespace mainimage
