#pragma once

#include <SDL_events.h>

#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "player/gallery/catalog.h"
#include "player/gallery/thumbnails.h"

namespace mainimage {

struct GuiFrame;

/// What the gallery asks of the player. These are called between frames, and may throw Error.
struct GalleryActions {
  /// Plays shader `index` of those that the gallery shows.
  std::function<void(std::vector<ShaderAddress> shown, std::size_t index)> play;
  std::function<void(const std::filesystem::path& file)> open;
  std::function<void(const std::vector<ShaderAddress>& selected)> savePlaylist;
};

/// A searchable grid of thumbnails that fills the window. It does no work while it is closed.
class Gallery {
 public:
  Gallery(GalleryOptions options, GalleryActions actions);

  [[nodiscard]] bool isOpen() const { return isOpen_; }
  /// Returns the folder that is shown, or was shown last. It is empty for another kind of place.
  [[nodiscard]] std::filesystem::path folder() const { return place_ == folder_ ? folder_.source.path : ""; }
  /// Shows the last place again, or else the recent files or the samples.
  void open();
  void close();
  /// Makes `place` the one to show, now or when the gallery is next opened.
  void goTo(const Place& place);
  /// Removes the tab of a page or collection that is no longer playing.
  void forgetOpened();

  /// Returns false for a key that belongs to the search box or to the player.
  bool handleKey(const SDL_Keysym& key);
  /// Takes over what the background threads have done, and returns whether to draw again.
  bool poll();
  /// This is in gallery_view.cpp.
  void draw(GuiFrame& frame);

 private:
  /// Those from Play to Save act on the results of the search.
  enum class KeyAction {
    Left,
    Right,
    Up,
    Down,
    PageUp,
    PageDown,
    First,
    Last,
    Play,
    Select,
    SelectAll,
    Save,
    NextPlace,
    PreviousPlace,
    Parent
  };

  [[nodiscard]] std::optional<KeyAction> actionFor(const SDL_Keysym& key) const;
  void perform(KeyAction action, GuiFrame& frame);
  void moveCursor(std::ptrdiff_t steps);
  void readPlace();
  void search();
  void enter(const std::filesystem::path& folder);
  [[nodiscard]] std::vector<Place> places() const;
  void play(GuiFrame& frame, std::size_t index) const;
  /// Returns the file or folder that the search box names, or else an empty path.
  [[nodiscard]] std::filesystem::path typedPath() const;
  [[nodiscard]] bool isSelected(const CatalogItem& item) const;
  void toggle(std::size_t index);
  void selectRange(std::size_t from, std::size_t to);

  void drawHeader(GuiFrame& frame);
  void drawPath(GuiFrame& frame);
  void drawFolders(GuiFrame& frame);
  void drawGrid(GuiFrame& frame);
  void drawTile(GuiFrame& frame, std::size_t index, float width);
  void drawFooter(GuiFrame& frame);

  GalleryOptions options_;
  GalleryActions actions_;
  DiskCache cache_;
  bool isOpen_ = false;
  std::optional<Place> place_;
  std::optional<Place> opened_;
  Place folder_;
  std::vector<std::unique_ptr<Catalog>> catalogs_;  // The last is that of place_. The others are stopping.
  std::shared_ptr<const Catalog::Contents> contents_;
  std::optional<Thumbnails> thumbnails_;

  std::string query_;
  bool wasQueryCleared_ = false;
  CatalogItems shown_;
  std::vector<std::filesystem::path> shownFolders_;
  std::vector<ShaderAddress> selected_;  // They are in the order in which they were selected.
  std::deque<KeyAction> keys_;           // These wait until the search box has taken the text before them.
  std::optional<std::size_t> cursor_;
  std::size_t lastToggled_ = 0;
  std::shared_ptr<const CatalogItem> hovered_;
  bool scrollsToCursor_ = false;
  bool wantsAnotherFrame_ = false;  // Dear ImGui scrolls, and sizes the scroll bar, a frame late.
  int columns_ = 1;
  int rowsPerPage_ = 1;
};

}  // namespace mainimage
