#include "compat/formats/common/collection.h"

#include <fmt/format.h>

#include <memory>

namespace mainimage {

Shader Collection::pick(std::optional<std::size_t> number) const {
  if (number && (*number < 1 || *number > entries.size())) {
    throw InputError("bad-pick",
                     fmt::format("there is no shader {}: the source holds {}", *number, entries.size()));
  }
  Shader shader = entries.at(number ? *number - 1 : preferred)();
  if (!number && entries.size() > 1) {
    shader.notes.push_back(
        {Severity::Note, "picked",
         fmt::format("this is shader {} of {}; --pick chooses another", preferred + 1, entries.size())});
  }
  return shader;
}

void Collection::onLoad(const std::function<void(Shader&)>& change) {
  const auto shared = std::make_shared<const std::function<void(Shader&)>>(change);
  for (std::function<Shader()>& entry : entries) {
    entry = [load = std::move(entry), shared] {
      Shader shader = load();
      (*shared)(shader);
      return shader;
    };
  }
}

Collection collectionOf(Shader shader) {
  return {{[shader = std::move(shader)] { return shader; }}};
}

}  // namespace mainimage
