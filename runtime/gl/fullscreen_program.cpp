#include "runtime/gl/fullscreen_program.h"

#include <algorithm>
#include <array>
#include <cstring>
#include "compat/base/text.h"

namespace mainimage::gl {
namespace {

template <typename GetInteger, typename GetLog>
std::string logOf(GLuint object, GetInteger getInteger, GetLog getLog) {
  GLint length = 0;
  getInteger(object, GL_INFO_LOG_LENGTH, &length);
  std::string log(length, '\0');
  getLog(object, length, &length, log.data());
  log.resize(length);
  return log;
}

std::vector<ActiveUniform> listUniforms(GLuint program) {
  GLint count = 0;
  glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
  std::vector<ActiveUniform> uniforms(count);
  for (GLint i = 0; i < count; ++i) {
    std::array<char, 2048> name{};
    ActiveUniform& uniform = uniforms[i];
    glGetActiveUniform(program, i, name.size(), nullptr, &uniform.count, &uniform.type, name.data());
    uniform.location = glGetUniformLocation(program, name.data());
    uniform.name = name.data();
    if (uniform.name.ends_with("[0]")) uniform.name.resize(uniform.name.size() - 3);
  }
  return uniforms;
}

}  // namespace

FullscreenProgram::FullscreenProgram(const Device& device, DiskCache cache, const TranslatedPass& pass,
                                     const StageOptions& options)
    : stage_(options.stage), cache_(std::move(cache)) {
  const StageSource source = stageSource(pass, device.glsl, options);
  const std::string vertex = stage_ == Stage::Fragment ? vertexSource(pass, device.glsl) : "";
  linesBeforeBody_ = source.linesBeforeBody;
  if (device.hasProgramBinaries) {
    cacheKey_ = "program " + device.identity + '\n' + vertex + source.text;
    if (loadBinary()) {
      cacheKey_.clear();
      return;
    }
    glProgramParameteri(program_.id(), GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
  }
  if (device.compilesInParallel) glMaxShaderCompilerThreadsKHR(UINT32_MAX);  // The driver chooses how many.
  attach(stage_ == Stage::Compute ? GL_COMPUTE_SHADER : GL_FRAGMENT_SHADER, source.text);
  if (!vertex.empty()) attach(GL_VERTEX_SHADER, vertex);
  glLinkProgram(program_.id());
}

std::vector<CompilerMessage> FullscreenProgram::finish() {
  if (!isLinked()) {
    std::string log;
    for (const auto& shader : shaders_) {
      GLint isCompiled = GL_TRUE;
      glGetShaderiv(shader.id(), GL_COMPILE_STATUS, &isCompiled);
      if (isCompiled == GL_FALSE) log += logOf(shader.id(), glGetShaderiv, glGetShaderInfoLog);
    }
    if (trim(log).empty()) log = logOf(program_.id(), glGetProgramiv, glGetProgramInfoLog);
    if (!trim(log).empty()) return readCompilerLog(log, linesBeforeBody_);
    if (program_.id() == 0)
      throw SystemError("no-gl", "Cannot compile, because no OpenGL context is current.");
    checkErrors("compiling");
    return {{0, "The graphics driver rejected this shader without giving a reason."}};
  }
  if (!cacheKey_.empty()) storeBinary();
  cacheKey_ = {};
  for (const auto& shader : shaders_) glDetachShader(program_.id(), shader.id());
  shaders_.clear();
  uniforms_ = listUniforms(program_.id());
  return {};
}

void FullscreenProgram::set(std::string_view name, std::initializer_list<double> value) const {
  const auto uniform = std::ranges::find(uniforms_, name, &ActiveUniform::name);
  if (uniform != uniforms_.end()) upload(*uniform, value);
}

bool FullscreenProgram::isLinked() const {
  GLint status = GL_FALSE;
  glGetProgramiv(program_.id(), GL_LINK_STATUS, &status);
  return status == GL_TRUE;
}

bool FullscreenProgram::loadBinary() const {
  const std::optional<std::string> entry = cache_.find(cacheKey_);
  GLenum format = 0;
  if (!entry || entry->size() <= sizeof format) return false;
  std::memcpy(&format, entry->data(), sizeof format);
  glProgramBinary(program_.id(), format, entry->data() + sizeof format,
                  static_cast<GLsizei>(entry->size() - sizeof format));
  glGetError();  // A driver may refuse its own older binaries, and then we compile.
  return isLinked();
}

void FullscreenProgram::storeBinary() const {
  GLint length = 0;
  glGetProgramiv(program_.id(), GL_PROGRAM_BINARY_LENGTH, &length);
  if (length == 0) return;
  GLenum format = 0;
  std::string entry(sizeof format + length, '\0');
  glGetProgramBinary(program_.id(), length, nullptr, &format, entry.data() + sizeof format);
  std::memcpy(entry.data(), &format, sizeof format);
  cache_.store(cacheKey_, entry);
}

void FullscreenProgram::attach(GLenum type, const std::string& source) {
  const GLuint shader = shaders_.emplace_back(glCreateShader(type)).id();
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  glAttachShader(program_.id(), shader);
}

FullscreenProgram buildInternalProgram(const Device& device, const DiskCache& cache, const std::string& body,
                                       const StageOptions& options, const std::string& vertexBody) {
  FullscreenProgram program(device, cache, {.body = body, .vertexBody = vertexBody}, options);
  const std::vector<CompilerMessage> errors = program.finish();
  if (!errors.empty())
    throw SystemError("gl-error", "The graphics driver rejected a built-in shader: " + errors[0].text);
  return program;
}

}  // namespace mainimage::gl
