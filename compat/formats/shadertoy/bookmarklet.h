#pragma once

#include <string>

namespace mainimage {

/// A web page whose one link is bookmarklet.js, to be dragged to the bookmarks bar.
[[nodiscard]] std::string bookmarkletPage();

}  // namespace mainimage
