#include "compat/formats/common/collection.h"

#include <fmt/format.h>

#include <memory>

namespace mainimage {

Shader Collection::pick(std::optional<std::size_t> number) const {
  if (number && (*number < 1 || *number > entries.size())) {
    throw InputError("bad-pick",
                     fmt::format("There is no shader {}. The source holds {}.", *number, entries.size()));
  }
  Shader shader = entries.at(number ? *number - 1 : preferred)();
  if (!number && entries.size() > 1) {
    shader.notes.push_back({Severity::Note, "picked",
                            fmt::format("This is shader {} of {}. Use --pick to choose another.",
                                        preferred + 1, entries.size())});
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

Shader importSnippet(std::string text, const Origin& origin) {
  return {.info = {.title = origin.name},
          .passes = {{.code = {{origin.name, std::move(text)}}}},
          .folder = origin.folder};
}

}  // namespace mainimage
