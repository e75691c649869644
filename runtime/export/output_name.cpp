#include "runtime/export/output_name.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compat/base/diagnostic.h"
#include "compat/base/text.h"

namespace mainimage {

OutputName::OutputName(const std::string& name) : beforeNumber_(name) {
  if (name == "-") return;
  static const std::map<std::string, OutputFormat> formats = {
      {".png", OutputFormat::Png}, {".jpg", OutputFormat::Jpeg},  {".jpeg", OutputFormat::Jpeg},
      {".mp4", OutputFormat::Mp4}, {".webm", OutputFormat::Webm}, {".gif", OutputFormat::Gif},
      {".wav", OutputFormat::Wav}};
  const std::filesystem::path path = name;
  const auto format = formats.find(lowercase(path.extension().string()));
  if (format == formats.end()) {
    throw InputError(
        "bad-output",
        fmt::format("{} must end in .png, .jpg, .mp4, .webm, .gif or .wav, or be - for raw frames", name));
  }
  format_ = format->second;
  if (!isImage()) return;

  // Only %d and %0Nd in the file's own name count, so "100%.png" and "my%20docs/x.png" are plain names.
  for (std::size_t at = name.size() - path.filename().string().size();
       (at = name.find('%', at)) != std::string::npos; ++at) {
    const std::size_t end = name.find_first_not_of("0123456789", at + 1);
    const std::string width = name.substr(at + 1, end - at - 1);
    if (name[end] != 'd' || width.size() > 3 || (!width.empty() && width[0] != '0')) continue;
    isSequence_ = true;
    beforeNumber_ = name.substr(0, at);
    digits_ = std::max(1, std::stoi("0" + width));
    afterNumber_ = name.substr(end + 1);
  }
}

std::filesystem::path OutputName::pathOf(std::int64_t frame) const {
  return isSequence_ ? fmt::format("{}{:0{}}{}", beforeNumber_, frame, digits_, afterNumber_) : beforeNumber_;
}

}  // namespace mainimage
