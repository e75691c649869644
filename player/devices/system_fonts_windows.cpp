// Finds fonts with DirectWrite.
#include "player/devices/com_windows.h"

#include <dwrite.h>

#include <array>
#include <vector>

#include "compat/base/diagnostic.h"
#include "player/devices/system_fonts.h"

namespace mainimage {
namespace {

/// Windows uses these for its own interface: Latin and its neighbours, symbols, then the scripts of Asia.
/// The last is for Wine.
constexpr std::array kInterfaceFamilies = {L"Segoe UI",        L"Tahoma",        L"Segoe UI Symbol",
                                           L"Microsoft YaHei", L"Yu Gothic UI",  L"Malgun Gothic",
                                           L"Nirmala UI",      L"Leelawadee UI", L"DejaVu Sans"};

std::optional<FontFile> fileOf(IDWriteFont& font) {
  ComPtr<IDWriteFontFace> face;
  ComPtr<IDWriteFontFile> file;
  ComPtr<IDWriteFontFileLoader> loader;
  ComPtr<IDWriteLocalFontFileLoader> localLoader;
  UINT32 fileCount = 1;
  const void* key = nullptr;
  UINT32 keySize = 0;
  std::array<wchar_t, 1024> path{};
  if (FAILED(font.CreateFontFace(&face)) || FAILED(face->GetFiles(&fileCount, &file)) ||
      FAILED(file->GetReferenceKey(&key, &keySize)) || FAILED(file->GetLoader(&loader)) ||
      FAILED(loader.As(&localLoader)) ||
      FAILED(localLoader->GetFilePathFromKey(key, keySize, path.data(), path.size())))
    return std::nullopt;
  return FontFile{path.data(), static_cast<int>(face->GetIndex())};
}

/// Returns the family's regular font if that has the character.
std::optional<FontFile> findInFamily(IDWriteFontCollection& fonts, UINT32 index, char32_t character) {
  ComPtr<IDWriteFontFamily> family;
  ComPtr<IDWriteFont> font;
  BOOL hasCharacter = FALSE;
  if (SUCCEEDED(fonts.GetFontFamily(index, &family)) &&
      SUCCEEDED(family->GetFirstMatchingFont(DWRITE_FONT_WEIGHT_NORMAL, DWRITE_FONT_STRETCH_NORMAL,
                                             DWRITE_FONT_STYLE_NORMAL, &font)))
    font->HasCharacter(character, &hasCharacter);
  return hasCharacter ? fileOf(*font.Get()) : std::nullopt;
}

}  // namespace

std::optional<FontFile> findSystemFont(char32_t character) {
  ComPtr<IDWriteFactory> factory;
  ComPtr<IDWriteFontCollection> fonts;
  if (FAILED(DWriteCreateFactory(DWRITE_FACTORY_TYPE_SHARED, __uuidof(IDWriteFactory),
                                 reinterpret_cast<IUnknown**>(factory.GetAddressOf()))) ||
      FAILED(factory->GetSystemFontCollection(&fonts)))
    throw SystemError("no-fonts", "Cannot list the system's fonts.");
  std::vector<UINT32> families;
  for (const wchar_t* name : kInterfaceFamilies) {
    UINT32 index = 0;
    BOOL exists = FALSE;
    fonts->FindFamilyName(name, &index, &exists);
    if (exists) families.push_back(index);
  }
  for (UINT32 index = 0; index < fonts->GetFontFamilyCount(); ++index) families.push_back(index);
  for (const UINT32 index : families) {
    if (std::optional<FontFile> file = findInFamily(*fonts.Get(), index, character)) return file;
  }
  return std::nullopt;
}

}  // namespace mainimage
