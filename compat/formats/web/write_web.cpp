#include "compat/formats/web/write_web.h"

#include <fmt/format.h>

#include "compat/formats/manifest/manifest.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/formats/web/page_elements.h"
#include "compat/formats/web/web_port.h"
#include "generated/date_script.h"
#include "generated/page_script.h"
#include "generated/page_template.h"
#include "generated/passes_script.h"

namespace mainimage {

Port writeWebPage(const Shader& shader, const MediaLibrary& media, const PortSettings& /*choices*/) {
  using porting::escapedForHtml;
  const porting::ManifestPort ported = porting::makeBrowserPort(shader, media);
  std::string files = manifest::elementOfJson(manifest::kFileName, porting::textOfManifest(ported.manifest));
  for (const porting::PortedPass& pass : ported.passes)
    files += '\n' + manifest::elementOfGlsl(pass.file, pass.text);
  for (const auto& [name, bytes] : ported.media) files += '\n' + manifest::elementOfBytes(name, bytes);

  const porting::Credit& credit = ported.credit;
  const std::string title = escapedForHtml(credit.title);
  std::string byline =
      credit.address.empty() ? title : fmt::format(R"(<a href="{}">{}</a>)", credit.address, title);
  if (!credit.author.empty()) byline += " by " + escapedForHtml(credit.author);
  Port port{.entry = "index.html"};
  port.files[port.entry] = fillTemplate(
      kPageTemplate, {{"title", title},
                      {"credit", byline},
                      {"licence", escapedForHtml(credit.licence)},
                      {"files", std::move(files)},
                      {"script", fmt::format("{}\n{}\n{}", kPassesScript, kDateScript, kPageScript)}});
  return port;
}

}  // namespace mainimage
