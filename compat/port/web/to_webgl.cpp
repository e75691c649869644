#include "compat/port/web/to_webgl.h"

#include <fmt/core.h>

#include "compat/dialect/manifest/manifest.h"
#include "compat/dialect/manifest/ported_page.h"
#include "compat/port/portable.h"
#include "compat/port/web/web_port.h"
#include "generated/date_script.h"
#include "generated/page_script.h"
#include "generated/page_template.h"
#include "generated/passes_script.h"

namespace mainimage {

Port portToWebgl(const Shader& shader, const MediaLibrary& media, const PortChoices& /*choices*/) {
  using porting::escapedForHtml;
  const porting::Wiring wiring = porting::wireForBrowser(shader, media);
  std::string files = manifest::elementOfJson(manifest::kFileName, porting::textOfManifest(wiring.manifest));
  for (const porting::WiredPass& pass : wiring.passes)
    files += '\n' + manifest::elementOfGlsl(pass.file, pass.text);
  for (const auto& [name, bytes] : wiring.media) files += '\n' + manifest::elementOfBytes(name, bytes);

  const porting::Credit& credit = wiring.credit;
  const std::string title = escapedForHtml(credit.title);
  std::string byline =
      credit.address.empty() ? title : fmt::format(R"(<a href="{}">{}</a>)", credit.address, title);
  if (!credit.author.empty()) byline += " by " + escapedForHtml(credit.author);
  Port port{.entry = "index.html"};
  port.files[port.entry] = filledIn(
      kPageTemplate, {{"title", title},
                      {"credit", byline},
                      {"licence", escapedForHtml(credit.licence)},
                      {"files", std::move(files)},
                      {"script", fmt::format("{}\n{}\n{}", kPassesScript, kDateScript, kPageScript)}});
  return port;
}

}  // namespace mainimage
