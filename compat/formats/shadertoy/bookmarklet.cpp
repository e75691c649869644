#include "compat/formats/shadertoy/shadertoy.h"

#include <fmt/format.h>

#include "compat/os/http.h"
#include "generated/bookmarklet_script.h"

namespace mainimage {

std::string bookmarkletPage() {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>The mainimage bookmarklet</title>
<style>
  body {{ font: 18px/1.6 system-ui, sans-serif; max-width: 36em; margin: 3em auto; padding: 0 1em }}
  a {{ padding: .3em .8em; border-radius: .4em; background: #245ec4; color: white; text-decoration: none }}
  li {{ margin: .8em 0 }}
</style>
<h1>Save shaders from your browser</h1>
<ol>
  <li>Drag this to the bookmarks bar: <a href="javascript:void%20{}">Save for mainimage</a>
  <li>Open a shader on shadertoy.com, and click the bookmark.
  <li>Play the file that it saves: <code>mainimage ID.json</code>
</ol>
<p>The file holds the shader with its textures, music and video, so it plays without a network.
It remains its author's work: respect the licence in its code, or else the site's default, CC BY-NC-SA 3.0.
</html>
)",
                     percentEncoded(kBookmarkletScript));
}

}  // namespace mainimage
