#include "compat/formats/folder/folder.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/text.h"
#include "compat/formats/common/channel_json.h"
#include "compat/formats/folder/channel_directives.h"
#include "compat/formats/folder/folder_files.h"
#include "compat/formats/folder/pass_file.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/formats/port/shadertoy_code.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

constexpr const char* kCommonFile = "common.glsl";

/// Returns `header` and `code` as a file from which the reader gets exactly that code back.
std::string fileOf(std::string header, const Code& code, const UniformTable& uniforms) {
  Code rest;
  for (const CodePiece& piece : code) {
    if (const std::optional<folder::CustomUniform> uniform = folder::customUniformIn(piece, uniforms)) {
      header += uniform->directive() + '\n';
    } else {
      rest.push_back(piece);
    }
  }
  const std::string text = joinedText(rest);
  if (folder::hasDirectives(text) || decodeText(text) != text)
    header += fmt::format("{}verbatim\n", folder::kNotePrefix);
  return header.empty() ? text : header + '\n' + text;
}

/// Adds the channel's files to `files`, and returns the name to bind.
std::string addMedia(const Shader& shader, const Channel& channel, PortFiles& files) {
  const fs::path name = fs::path(channel.media.path).filename();
  const std::vector<MediaFile> faces = MediaLibrary().read(shader, channel);
  if (channel.kind != ChannelKind::CubemapFile) {
    if (!faces.empty()) files["media" / name] = faces[0].bytes;
    return "media/" + name.string();
  }
  std::string pattern =
      fmt::format("media/cubemaps/{}_{{}}{}", name.stem().string(), name.extension().string());
  for (std::size_t face = 0; face < faces.size(); ++face)
    files[folder::faceFile(pattern, folder::kFaceNames[2][face])] = faces[face].bytes;
  return pattern;
}

/// Returns an empty string for a buffer that no pass writes.
std::string fileOfBuffer(const Shader& shader, int buffer) {
  const auto writer = std::ranges::find_if(shader.passes, [&](const Pass& pass) {
    return pass.kind == PassKind::Buffer && pass.buffer == buffer;
  });
  return writer == shader.passes.end() ? "" : folder::fileNameOf(*writer);
}

std::string headerOf(const Shader& shader, const Pass& pass, PortFiles& files) {
  std::string header = pass.kind == PassKind::Image ? folder::notesFor(shader) : "";
  if (pass.target != BufferSettings()) {
    header +=
        fmt::format("{}buffer {}\n", folder::kNotePrefix, toJsonLine(manifest::bufferToJson(pass.target)));
  }
  for (int i = 0; i < channelCountOf(pass); ++i) {
    const Channel& channel = pass.channels[i];
    std::string file = needsFile(channel.kind)               ? addMedia(shader, channel, files)
                       : channel.kind == ChannelKind::Buffer ? fileOfBuffer(shader, channel.buffer)
                                                             : "";
    if (file == folder::fileNameOf(pass)) file = "self";
    header += folder::directivesFor(i, channel, file);
  }
  // Without this, VS Code recognises only the most common way of writing mainImage.
  if (folder::mentions(pass.code, "mainImage") || folder::mentions(shader.common, "mainImage"))
    header += "#StrictCompatibility\n";
  if (!shader.common.empty()) header += fmt::format("#include \"{}\"\n", kCommonFile);
  return header;
}

}  // namespace

Port writeFolder(const Shader& original, const MediaLibrary& media, const PortSettings& /*settings*/) {
  const Shader shader = porting::asShadertoyShader(original, porting::Destination::Shadertoy);
  const Shader portable = withMediaInside(shader, media);
  Port port{.entry = folder::fileNameOf({}), .notes = media.listMissing(shader)};
  append(port.notes, shader.notes);
  for (const Pass& pass : portable.passes) {
    const std::string header = headerOf(portable, pass, port.files);
    port.files[folder::fileNameOf(pass)] = fileOf(header, pass.code, shader.uniforms);
  }
  if (!shader.common.empty()) port.files[kCommonFile] = fileOf("", shader.common, shader.uniforms);
  return port;
}

// Directives may appear in any dialect, so paste/import_code.cpp calls the folder reader before detection.
extern const Format kFolderFormat = {
    .name = "folder",
    .writer = {writeFolder, "A file for each pass, as VS Code's Shader Toy extension reads them"}};

}  // namespace mainimage
