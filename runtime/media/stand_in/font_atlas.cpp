#include <stb_truetype.h>

#include <array>
#include <cmath>
#include <complex>
#include <span>
#include <string>

#include "runtime/media/stand_in/generators.h"
#include "runtime/media/stand_in/stand_in.h"

// runtime/CMakeLists.txt builds the font in.
extern "C" const unsigned char mainimage_atlas_font[], mainimage_atlas_font_end[];

std::string_view mainimage::monospaceFont() {
  return {reinterpret_cast<const char*>(mainimage_atlas_font),
          reinterpret_cast<const char*>(mainimage_atlas_font_end)};
}

namespace mainimage {
namespace {

constexpr int kCell = 64;
constexpr int kCellsAcross = 16;
// These were measured on Shadertoy's texture, where capitals are 37 pixels high.
constexpr float kEmPixels = 50.7F;
constexpr float kBaseline = 50;
constexpr float kEmbolden = 0.4F;

using Point = std::complex<float>;
using CellValues = std::array<std::array<float, kCell>, kCell>;

struct Edge {
  Point from;
  Point to;
};

/// Returns the characters to draw side by side in a cell. The font lacks the media player symbols, so they
/// are composed from simpler shapes.
std::u32string charactersOf(int code) {
  constexpr auto kSymbols = std::to_array<std::u32string_view>(
      {U"❙◀◀", U"◀◀", U"◀", U"●", U"■", U"▶", U"❚❚", U"▶▶", U"▶▶❙", U"♩",  U"♪",
       U"♫",   U"♬",  U"♭", U"♮", U"♯", U"←", U"↑",  U"→",  U"↓",   U"↔",  U"↕",
       U"↖",   U"↗",  U"↘", U"↙", U"↺", U"↻", U"★",  U"☻",  U"▶▪",  U"(▶▪"});
  constexpr std::u32string_view kGreek = U"αβγδεθλμξπρστφψωΓΔΘΛΠΣΦΨΩ∞ƒ∘∫∂∇√";
  if (code < 32) return std::u32string(kSymbols[code]);
  if (code >= 128 && code < 160) return {kGreek[code - 128]};
  constexpr int kDelete = 127;
  constexpr int kSoftHyphen = 173;
  return code == kDelete || code == kSoftHyphen ? U"" : std::u32string{static_cast<char32_t>(code)};
}

/// Appends a glyph's outline in font units, offset by `shift`.
void traceGlyph(const stbtt_fontinfo& font, char32_t character, Point shift, std::vector<Edge>& edges) {
  constexpr int kStepsPerCurve = 3;
  stbtt_vertex* vertices = nullptr;
  const int count = stbtt_GetCodepointShape(&font, static_cast<int>(character), &vertices);
  Point pen;
  for (const stbtt_vertex& vertex : std::span(vertices, count)) {
    const Point start = pen;
    const Point end = Point(vertex.x, vertex.y) + shift;
    const Point control = Point(vertex.cx, vertex.cy) + shift;
    for (int step = 1; vertex.type == STBTT_vcurve && step < kStepsPerCurve; ++step) {
      const float t = static_cast<float>(step) / kStepsPerCurve;
      edges.push_back({pen, (1 - t) * (1 - t) * start + 2 * t * (1 - t) * control + t * t * end});
      pen = edges.back().to;
    }
    if (vertex.type != STBTT_vmove && pen != end) edges.push_back({pen, end});
    pen = end;
  }
  stbtt_FreeShape(&font, vertices);
}

/// Returns the outline of a cell in pixels, with y pointing down.
std::vector<Edge> outlineOf(const stbtt_fontinfo& font, int code) {
  const bool isSymbol = code < 32;
  std::vector<Edge> edges;
  int width = 0;
  for (const char32_t character : charactersOf(code)) {
    int advance = 0;
    int left = 0;
    int bottom = 0;
    int right = 0;
    int top = 0;
    stbtt_GetCodepointHMetrics(&font, static_cast<int>(character), &advance, nullptr);
    stbtt_GetCodepointBox(&font, static_cast<int>(character), &left, &bottom, &right, &top);
    // Symbols are centred and packed tightly, whereas letters keep their bearings and baseline.
    constexpr int kGap = 200;
    traceGlyph(font, character, isSymbol ? Point(width - left + kGap / 2.F, -(bottom + top) / 2.F) : Point(),
               edges);
    width += isSymbol ? right - left + kGap : advance;
  }
  const float scale = stbtt_ScaleForMappingEmToPixels(&font, isSymbol ? 1.2F * kEmPixels : kEmPixels);
  const float scaleAcross = std::min(scale, 54.F / std::max(width, 1));
  for (Edge& edge : edges) {
    for (Point* point : {&edge.from, &edge.to}) {
      *point = {kCell / 2.F + (point->real() - width / 2.F) * scaleAcross,
                (isSymbol ? kCell / 2.F : kBaseline) - point->imag() * scale};
    }
  }
  return edges;
}

/// Returns the distance in pixels from each pixel's centre to the outline, which is negative inside it.
CellValues signedDistances(const std::vector<Edge>& edges) {
  CellValues distances;
  for (int row = 0; row < kCell; ++row) {
    std::array<float, kCell> squares;
    squares.fill(kCell * kCell);
    std::array<int, kCell> windings{};
    for (const Edge& edge : edges) {
      const float dx = edge.to.real() - edge.from.real();
      const float dy = edge.to.imag() - edge.from.imag();
      const float perLength = 1 / (dx * dx + dy * dy);
      const float left = 0.5F - edge.from.real();
      const float y = row + 0.5F - edge.from.imag();
      for (int column = 0; column < kCell; ++column) {
        const float x = left + column;
        const float along = (x * dx + y * dy) * perLength;
        const float t = (std::abs(along) - std::abs(along - 1) + 1) / 2;  // This clamp can be vectorised.
        const float square = (x - t * dx) * (x - t * dx) + (y - t * dy) * (y - t * dy);
        squares[column] = square < squares[column] ? square : squares[column];
      }
      if ((edge.from.imag() > row + 0.5F) == (edge.to.imag() > row + 0.5F)) continue;
      const float crossing = y * dx / dy;
      for (int column = 0; column < kCell; ++column)
        windings[column] += left + column > crossing ? (dy > 0 ? 1 : -1) : 0;
    }
    for (int column = 0; column < kCell; ++column)
      distances[row][column] = std::sqrt(squares[column]) * (windings[column] == 0 ? 1 : -1) - kEmbolden;
  }
  return distances;
}

}  // namespace

Image fontAtlas() {
  stbtt_fontinfo font;
  stbtt_InitFont(&font, mainimage_atlas_font, 0);
  std::vector<CellValues> cells(kCellsAcross * kCellsAcross);
  for (int code = 0; code < std::ssize(cells); ++code) cells[code] = signedDistances(outlineOf(font, code));

  return paintImage({kCell * kCellsAcross, kCell * kCellsAcross}, [&](int x, int y) {
    const CellValues& cell = cells[y / kCell * kCellsAcross + x / kCell];
    const auto at = [&](int dx, int dy) {
      return cell[std::clamp(y % kCell + dy, 0, kCell - 1)][std::clamp(x % kCell + dx, 0, kCell - 1)];
    };
    const auto slope = [](float rise, int position) {
      const bool isAtRim = position % kCell == 0 || position % kCell == kCell - 1;
      return 127.5F + 127.5F * (isAtRim ? rise : rise / 2);
    };
    return Color{255 * (0.5F - at(0, 0)), slope(at(1, 0) - at(-1, 0), x), slope(at(0, 1) - at(0, -1), y),
                 255 * (0.5F + at(0, 0) / kCell)};
  });
}

}  // namespace mainimage
