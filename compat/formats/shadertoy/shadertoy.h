// Shadertoy's JSON, in every layout that the website and its API have used.
#pragma once

#include <string>
#include <string_view>

#include "compat/base/json.h"
#include "compat/formats/common/format.h"

namespace mainimage {

/// Throws InputError.
[[nodiscard]] Collection readShadertoyJson(std::string_view text, const Origin& origin);
/// Reads one of several files that share the limit on JSON values. For `valueCount`, see parseJson().
[[nodiscard]] Collection readShadertoyJson(std::string_view text, const Origin& origin,
                                           std::size_t& valueCount);

/// Writes the layout of Shadertoy's export. It embeds the shader's own media, and only names stock media.
[[nodiscard]] Port writeShadertoyJson(const Shader& original, const MediaLibrary& media,
                                      const PortSettings& settings = {});

/// Returns the JSON of a shader that Shadertoy can express, without its media.
[[nodiscard]] Json shadertoyJsonOf(const Shader& shader);

/// Adds "mainimage": {"version": 1, "media": {PATH: BASE64}} beside "renderpass" in `json`, with every file
/// of the shader that `library` finds.
void embedMedia(Json& json, const Shader& shader, const MediaLibrary& library);

constexpr std::size_t kMaxZipEntries = 10'000;
[[nodiscard]] bool isZip(std::string_view bytes);
/// Reads the JSON files in a zip, as the Shadertoy browser plugin exports it, in memory. Throws InputError.
[[nodiscard]] Collection readShadertoyZip(std::string_view bytes, const Origin& origin);

/// Returns a web page with a link to bookmarklet.js, which the user drags to the bookmarks bar.
[[nodiscard]] std::string bookmarkletPage();

}  // namespace mainimage
