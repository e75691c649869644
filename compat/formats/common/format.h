// What a format provides: how to detect, read and write it. formats.cpp has the table of all formats.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compat/formats/common/collection.h"
#include "compat/media/media_library.h"

namespace mainimage {

/// The code of one shader in any dialect, with the files that belong to it.
struct ProgramSource {
  Code fragment;  // For Unity, this is the whole ShaderLab text.
  Code vertex;
  Code sketch;  // The JavaScript of a p5.js sketch that runs the shader.
  std::map<std::string, std::string>
      elements;                              // The text of the <script> elements of the sketch's page, by id.
  std::string hostNamed;                     // The format whose website the surrounding page mentions.
  std::vector<std::filesystem::path> files;  // The files that were read besides the main one.
};

/// These two functions expect code whose comments have been removed.
[[nodiscard]] bool definesMain(std::string_view code);
[[nodiscard]] bool isDesktopGlsl(std::string_view code);

/// Dialect detection uses these facts about the code.
struct Clues {
  explicit Clues(const ProgramSource& program);

  /// Whether the code declares no uniform, varying or output, and so relies on its host to add them.
  [[nodiscard]] bool declaresNothing() const;
  /// Whether the code has mainImage() but also a block of uniforms, so that it was written for another host.
  [[nodiscard]] bool hasMainImageAndBlock() const;
  /// Whether it is a WebGL fragment shader with uniforms that shader websites set, like `time` or `mouse`.
  [[nodiscard]] bool usesWebsiteUniforms() const;

  const ProgramSource& source;
  std::string text;  // The fragment shader.
  std::string code;  // The same without comments.
  bool hasMain;
};

/// How well code fits a format. The highest confidence wins, and among equals the earlier row of the table.
struct Guess {
  enum Confidence { None, Fallback, Possible, Likely, VeryLikely, Mentioned, Certain };

  Confidence confidence = None;
  std::string_view reason;  // Completes "Read as NAME, because ...". If it is empty, the user gets no note.
};

/// The contents of files, by relative path.
using PortFiles = std::map<std::filesystem::path, std::string>;

/// A shader as the files of another format.
struct Port {
  PortFiles files;
  std::filesystem::path entry;  // The file to open first.
  Diagnostics notes;
};

enum class GlslVersion { Es300, Core330 };

struct PortSettings {
  std::optional<GlslVersion> glslVersion;  // The default is ES 3.00, unless the code needs desktop GLSL.
};

/// The image files that a format's host can load.
enum class ImageEncoding {
  Any,
  Common,  // PNG and JPEG, without colour management.
  Baked    // PNG with the channel's flip and red-only setting applied. A texture's bottom row is at v = 0.
};

struct PortWriter {
  /// Reads media, and touches no other file. Throws Error for a shader that the format cannot express.
  Port (*write)(const Shader& shader, const MediaLibrary& media, const PortSettings& settings) = nullptr;
  std::string_view summary;  // For the help of `port --to`.
  ImageEncoding imageEncoding = ImageEncoding::Any;
  bool takesGlslVersion = false;
  bool copiesStockMedia = true;  // Otherwise it only names Shadertoy's stock files.
};

/// A format leaves out the functions that do not apply to it.
struct Format {
  std::string_view name;  // --dialect and --to accept this name, and `check` prints it.
  HostTraits traits;

  /// Reads a whole document, such as JSON. Returns nothing for text of another format. Throws InputError.
  std::optional<Collection> (*open)(std::string_view text, const Origin& origin) = nullptr;

  /// A dialect of shader code sets both `detect` and `read`. `read` does not throw for errors in the code.
  Guess (*detect)(const Clues& clues) = nullptr;
  Shader (*read)(const ProgramSource& source, const Origin& origin) = nullptr;
  /// A regular expression without groups. Text that matches it favours this dialect over similar ones.
  std::string_view website;
  /// Whether names such as u_time are fed too. Where a script sets the uniforms, the others must stay 0.
  bool feedsWellKnownUniforms = false;
  /// Returns the code that the host declares for every shader. If this is null, the pass's prelude is used.
  std::string (*implicitCode)() = nullptr;

  PortWriter writer;
};

}  // namespace mainimage
