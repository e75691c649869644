#include "compat/paste/repair/html_entities.h"

#include <gumbo.h>

#include <memory>

namespace mainimage {

std::string decodeEntity(std::string_view entity) {
  // In an attribute, HTML does not read the start of "&&notDone;" as the entity "&not".
  const std::string page = "<html a=\"" + std::string(entity) + "\">";
  const auto destroy = [](GumboOutput* output) { gumbo_destroy_output(&kGumboDefaultOptions, output); };
  const std::unique_ptr<GumboOutput, decltype(destroy)> output(gumbo_parse(page.c_str()), destroy);
  return gumbo_get_attribute(&output->root->v.element.attributes, "a")->value;
}

}  // namespace mainimage
