#include "runtime/compare/coverage/coverage.h"

#include <algorithm>
#include <cmath>

#include "runtime/render/sound_pass.h"

namespace mainimage::compare {
namespace {

constexpr int kWordsPerPixel = 4;
constexpr int kWordsPerSample = 2;
constexpr std::size_t kMeasuredSamples = 512;
constexpr Size kMeasuredCallSize = {80, 72};
constexpr double kUnmeasuredOperations = 5000;  // This is the cost of a typical ray marcher.

bool isBranch(const Probe& probe) {
  return probe.kind < ProbeKind::Function;
}

const char* reasonOf(ProbeKind kind) {
  switch (kind) {
    case ProbeKind::True: return "never true";
    case ProbeKind::False: return "never false";
    case ProbeKind::Case: return "never chosen";
    case ProbeKind::Loop: return "never entered";
    default: return "never called";
  }
}

}  // namespace

Coverage::Coverage(const Side& side, const glsl::Guarantees& guarantees)
    : shader_(side.compiled), passes_(shader_->passes.size()) {
  Shader shader = shader_->shader;
  for (Pass& pass : shader.passes) {
    // The other passes use the textures of the real shader.
    if (pass.kind == PassKind::Sound) continue;
    for (Channel& channel : pass.channels) channel.media = {};
  }
  CompileOptions options = side.options;
  options.keepAlpha = true;
  options.translator = [&](const Shader& whole, const Pass& pass) {
    const std::size_t index = &pass - whole.passes.data();
    ProbedPass probed = addBranchProbes(whole, pass, guarantees);
    if (whole.script || pass.kind == PassKind::Sound ||
        std::ranges::count(shader_->plan.steps, index, &Step::pass) > 0)
      passes_[index] = {probed.probes, std::vector<bool>(probed.probes.size())};
    return probed.translated;
  };
  try {
    probed_ = compileShader(shader_->device, std::move(shader), options);
  } catch (const ShaderError&) {
    passes_.assign(passes_.size(), {});
  }
}

void Coverage::measure(Renderer& renderer, const Step& step, const FrameInput& input, int cellSize) {
  if (!isMeasured() || shader_->shader.script) return;
  const PassInfo info = renderer.infoOf(step, input);
  shapeTarget(gl::Tiles{.size = {2, 2}, .spacing = cellSize}.packedSize(info.size));
  const CompiledPass& pass = probed_->passes[step.pass];
  pass.program.use();
  pass.program.set(kCellSizeUniform, {1.0 * cellSize});
  for (int face = 0; face < shader_->targets[step.target].faceCount(); ++face) {
    pass.program.set("mi_face", {1.0 * face});
    for (const BoundUniform& uniform : pass.uniforms) {
      const bool isFace = uniform.binding.semantic == UniformSemantic::CubeFace;
      gl::upload(uniform.active, isFace ? UniformValue{1.0 * face} : valueOf(uniform, input, info));
    }
    for (const int word : wordsToDraw(step.pass, kWordsPerPixel)) {
      pass.program.set(kFirstWordUniform, {1.0 * word});
      renderer.canvas().paint(pass.program, *target_);
      record(step.pass, word, kWordsPerPixel, renderer.canvas().readFloats(*target_));
    }
  }
}

void Coverage::measureCall(const gl::Canvas& canvas, std::size_t pass, const Redraw& redraw) {
  if (!isMeasured()) return;
  shapeTarget(kMeasuredCallSize);
  const gl::FullscreenProgram& program = probed_->passes[pass].program;
  for (const int word : wordsToDraw(pass, kWordsPerPixel)) {
    program.use();
    program.set(kCellSizeUniform, {2});
    program.set(kFirstWordUniform, {1.0 * word});
    redraw(probed_->passes[pass], *target_);
    record(pass, word, kWordsPerPixel, canvas.readFloats(*target_));
  }
}

void Coverage::measureSound(const std::vector<std::int64_t>& starts, const FrameInput& input) {
  if (!isMeasured()) return;
  const std::size_t index = probed_->soundPass().value();
  const gl::FullscreenProgram& program = probed_->passes[index].program;
  SoundPass sound(probed_);
  std::vector<StereoSample> samples(kMeasuredSamples);
  for (const std::int64_t start : starts) {
    for (const int word : wordsToDraw(index, kWordsPerSample)) {
      program.use();
      program.set(kCellSizeUniform, {2});
      program.set(kFirstWordUniform, {1.0 * word});
      sound.render(start, samples, input);
      std::vector<float> outputs;
      for (const auto& [left, right] : samples) outputs.insert(outputs.end(), {left, right});
      record(index, word, kWordsPerSample, outputs);
    }
    if (!isIncomplete(index)) return;
  }
}

bool Coverage::isIncomplete(std::size_t pass) const {
  return std::ranges::any_of(recordsOf(pass), [](const PassRecord& each) {
    return std::find(each.isReached.begin(), each.isReached.end(), false) != each.isReached.end();
  });
}

double Coverage::operationsOf(std::size_t pass) const {
  double sum = 0;
  for (const PassRecord& each : recordsOf(pass)) sum += each.operations / std::max(each.measurements, 1);
  return isMeasured() ? sum : kUnmeasuredOperations;
}

std::span<const Coverage::PassRecord> Coverage::recordsOf(std::size_t pass) const {
  return shader_->shader.script ? std::span(passes_) : std::span(passes_).subspan(pass, 1);
}

void Coverage::shapeTarget(Size size) {
  if (target_ && target_->size() == size) return;
  glActiveTexture(GL_TEXTURE0 + kMaxChannels - 1);  // Creating a texture binds it to the active unit.
  target_.emplace(gl::TextureLayout{size, PixelFormat::Rgba32F});
}

std::vector<int> Coverage::wordsToDraw(std::size_t pass, int stride) const {
  std::vector<int> words = {0};
  const std::vector<bool>& isReached = passes_[pass].isReached;
  for (int probe = 0; probe < std::ssize(isReached); ++probe) {
    const int first = (1 + probe / kBitsPerWord) / stride * stride;
    if (!isReached[probe] && first != words.back()) words.push_back(first);
  }
  return words;
}

void Coverage::record(std::size_t pass, int firstWord, int stride, std::span<const float> outputs) {
  constexpr float kScale = 1 << kBitsPerWord;
  PassRecord& measured = passes_[pass];
  for (int component = 0; component < stride; ++component) {
    std::uint32_t bits = 0;
    double sum = 0;
    for (std::size_t i = component; i < outputs.size(); i += stride) {
      const auto word = static_cast<std::uint32_t>(outputs[i] * kScale);
      bits |= word;
      sum += word;
    }
    const int firstProbe = (firstWord + component - 1) * kBitsPerWord;
    if (firstProbe < 0) {
      measured.operations += sum * stride / static_cast<double>(outputs.size());
      ++measured.measurements;
      continue;
    }
    for (int bit = 0; bit < kBitsPerWord && firstProbe + bit < std::ssize(measured.probes); ++bit) {
      if ((bits >> bit & 1) == 0 || measured.isReached[firstProbe + bit]) continue;
      measured.isReached[firstProbe + bit] = true;
      ++reachedCount_;
    }
  }
}

Coverage::ProbeKey Coverage::keyOf(std::size_t pass, const Probe& probe) const {
  const std::vector<const CodePiece*> pieces = piecesOf(shader_->shader, shader_->shader.passes[pass]);
  // The footer of an old shader follows the pieces.
  if (probe.place.piece > std::ssize(pieces)) return {"", probe.place.line, probe.ordinal};
  const CodePiece& piece = *pieces[probe.place.piece - 1];
  return {piece.file, piece.firstLine + probe.place.line, probe.ordinal};
}

std::set<Coverage::ProbeKey> Coverage::reachedKeys() const {
  std::set<ProbeKey> keys;
  for (std::size_t pass = 0; pass < passes_.size(); ++pass) {
    for (std::size_t i = 0; i < passes_[pass].probes.size(); ++i) {
      if (passes_[pass].isReached[i]) keys.insert(keyOf(pass, passes_[pass].probes[i]));
    }
  }
  return keys;
}

std::vector<Probe> Coverage::unreached(std::size_t pass) const {
  const std::set<ProbeKey> reached = reachedKeys();
  std::vector<Probe> probes = passes_[pass].probes;
  std::erase_if(probes, [&](const Probe& probe) {
    return probe.kind == ProbeKind::Operand || reached.contains(keyOf(pass, probe));
  });
  std::ranges::stable_sort(probes, {},
                           [](const Probe& probe) { return std::pair(probe.place.piece, probe.place.line); });
  return probes;
}

void Coverage::addTo(Evidence& evidence, bool isPort) const {
  const std::set<ProbeKey> reached = reachedKeys();
  std::set<ProbeKey> counted;
  std::set<ProbeKey> listed;
  for (std::size_t index = 0; index < passes_.size(); ++index) {
    for (const Probe& probe : passes_[index].probes) {
      if (!isBranch(probe) || !counted.insert(keyOf(index, probe)).second) continue;
      ++evidence.branches;
      evidence.reachedBranches += reached.contains(keyOf(index, probe)) ? 1 : 0;
    }
    const Pass& pass = shader_->shader.passes[index];
    const std::vector<Probe> probes = unreached(index);
    for (const Probe& probe : probes) {
      const auto encloses = [&](const Probe& outer) {
        return &outer != &probe && outer.firstToken <= probe.token && probe.token <= outer.lastToken;
      };
      if (std::ranges::any_of(probes, encloses) || !listed.insert(keyOf(index, probe)).second) continue;
      const auto lineOf = [&](glsl::SourceLine place) { return locate(shader_->shader, pass, place).line; };
      evidence.unreached.push_back({isPort, nameOf(pass), locate(shader_->shader, pass, probe.place),
                                    reasonOf(probe.kind), lineOf(probe.firstLine), lineOf(probe.lastLine)});
    }
  }
}

}  // namespace mainimage::compare
