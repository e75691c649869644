#include "runtime/compare/identical.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/model/script.h"

namespace mainimage::compare {
namespace {

bool isSameCode(const std::string& a, const std::string& b) {
  const auto withoutLineBreak = [](char c) { return c == '\n' ? ' ' : c; };
  return std::ranges::equal(a, b, {}, withoutLineBreak, withoutLineBreak);
}

bool isSameBinding(const UniformBinding& a, const UniformBinding& b) {
  const auto spell = [](const Formula& formula) {
    return formula.toGlsl([](Quantity quantity) { return fmt::format("q{}", static_cast<int>(quantity)); },
                          [](double constant) { return fmt::format("{}", constant); });
  };
  const bool hasSameTrack = a.track && b.track
                                ? a.track->changes == b.track->changes && a.track->period == b.track->period
                                : a.track == b.track;
  try {
    return a.semantic == b.semantic && a.channel == b.channel && a.constant == b.constant && hasSameTrack &&
           std::ranges::equal(a.formulas, b.formulas, {}, spell, spell);
  } catch (const InputError&) {
    return false;  // A formula is too long to write out.
  }
}

bool isSameChannel(const CompiledShader& original, Channel a, const Shader& port, Channel b) {
  if (needsFile(a.kind) && a.kind == b.kind && original.media.has(original.shader, a)) {
    if (!std::ranges::equal(original.media.read(original.shader, a), original.media.read(port, b), {},
                            &MediaFile::bytes, &MediaFile::bytes))
      return false;
    a.media = b.media = {};
  } else if (needsFile(b.kind) && original.media.has(port, b)) {
    return false;
  }
  return a == b;
}

}  // namespace

bool isIdentical(const CompiledShader& original, const Shader& port, const DiskCache& cache) {
  const Shader& shader = original.shader;
  const auto hostOf = [](const Shader& each) {
    return std::tuple(each.traits.hasWebGlGuarantees, each.traits.showsAlpha, each.passes.size(),
                      each.fixedSize);
  };
  const auto scriptOf = [](const Shader& each) { return each.script ? each.script->identity : ""; };
  if (hostOf(shader) != hostOf(port) || scriptOf(shader) != scriptOf(port)) return false;
  for (std::size_t index = 0; index < port.passes.size(); ++index) {
    const Pass& expected = shader.passes[index];
    const Pass& actual = port.passes[index];
    if (nameOf(expected) != nameOf(actual) || expected.target != actual.target ||
        !isSameCode(original.passes[index].translated.body, translate(port, actual, cache).body))
      return false;
    for (int i = 0; i < kMaxChannels; ++i) {
      if (!isSameChannel(original, expected.channels[i], port, actual.channels[i])) return false;
    }
  }
  return std::ranges::equal(shader.uniforms, port.uniforms, [](const auto& a, const auto& b) {
    return a.first == b.first && isSameBinding(a.second, b.second);
  });
}

}  // namespace mainimage::compare
