#include "player/gallery/gallery.h"

#include <algorithm>

#include "compat/base/text.h"
#include "compat/os/files.h"
#include "compat/os/paths.h"
#include "player/ui/widgets.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

constexpr std::uintmax_t kGalleryCacheBytes = std::uintmax_t{256} << 20;

DiskCache galleryCache() {
  return DiskCache(cacheFolder().empty() ? fs::path() : cacheFolder() / "gallery", kGalleryCacheBytes);
}

}  // namespace

Gallery::Gallery(GalleryOptions options, GalleryActions actions)
    : options_(std::move(options)), actions_(std::move(actions)), cache_(galleryCache()) {
  std::error_code ignored;
  folder_ = {Place::Kind::Folder, {fs::current_path(ignored).string()}};
}

void Gallery::open() {
  if (std::exchange(isOpen_, true)) return;
  // The latest of the recent files is usually the one that is playing.
  if (!place_) place_ = {recentShaders().size() > 1 ? Place::Kind::Recent : Place::Kind::Samples};
  if (!thumbnails_) thumbnails_.emplace(options_, cache_);
  SDL_StartTextInput();  // The search box needs some frames to take the keyboard, and no letter may be lost.
  readPlace();
}

void Gallery::close() {
  if (!std::exchange(isOpen_, false)) return;
  catalogs_.back()->stop();
  thumbnails_->clear();
  keys_.clear();
}

void Gallery::goTo(const Place& place) {
  if (place.kind == Place::Kind::Opened) opened_ = place;
  if (place.kind == Place::Kind::Folder) folder_ = place;
  if (place == std::exchange(place_, place)) return;
  contents_.reset();
  cursor_.reset();
  scrollsToCursor_ = true;
  if (isOpen_) return readPlace();
  query_.clear();
}

void Gallery::forgetOpened() {
  if (place_ == std::exchange(opened_, std::nullopt) && !isOpen_) place_.reset();
}

void Gallery::readPlace() {
  std::erase_if(catalogs_, [](const std::unique_ptr<Catalog>& catalog) { return catalog->stop(); });
  catalogs_.push_back(std::make_unique<Catalog>(*place_, cache_, options_.version));
  if (!contents_) contents_ = catalogs_.back()->contents();
  search();
}

bool Gallery::poll() {
  if (!isOpen_) return false;
  const bool hasNewImages = thumbnails_->poll();
  const bool hasChanged = std::exchange(wantsAnotherFrame_, false) || hasNewImages;
  const std::shared_ptr<const Catalog::Contents> contents = catalogs_.back()->contents();
  // While a place is listed again, its old contents stay, and with them the scroll position.
  if (contents == contents_ || (contents->items.empty() && !contents->isComplete)) return hasChanged;
  contents_ = contents;
  wantsAnotherFrame_ = true;
  search();
  return true;
}

void Gallery::search() {
  const Query query(query_);
  shown_ = query.itemsAmong(contents_->items);
  shownFolders_ = contents_->folders;
  std::erase_if(shownFolders_,
                [&](const fs::path& each) { return !query.matches(each.filename().string()); });
  if (cursor_ >= shown_.size()) cursor_.reset();
}

void Gallery::enter(const fs::path& folder) {
  query_.clear();
  wasQueryCleared_ = true;
  goTo({Place::Kind::Folder, {folder.string()}});
  search();
}

std::vector<Place> Gallery::places() const {
  std::vector<Place> places = {
      {Place::Kind::Recent}, {Place::Kind::Samples}, {Place::Kind::Fetched}, folder_};
  if (opened_) places.insert(places.begin(), *opened_);
  return places;
}

bool Gallery::handleKey(const SDL_Keysym& key) {
  const std::optional<KeyAction> action = actionFor(key);
  if (action) keys_.push_back(*action);
  return action.has_value();
}

std::optional<Gallery::KeyAction> Gallery::actionFor(const SDL_Keysym& key) const {
  using enum KeyAction;
  const auto when = [](bool holds, KeyAction action) { return holds ? std::optional(action) : std::nullopt; };
  const bool withControl = (key.mod & KMOD_CTRL) != 0;
  const bool withAlt = (key.mod & KMOD_ALT) != 0;
  // The keys that move a caret belong to the search box until the user has gone down into the grid.
  const bool isInGrid = query_.empty() || cursor_ || !keys_.empty();
  switch (latinKeyOf(key)) {
    case SDLK_LEFT: return when(isInGrid, Left);
    case SDLK_RIGHT: return when(isInGrid, Right);
    case SDLK_HOME: return when(isInGrid, First);
    case SDLK_END: return when(isInGrid, Last);
    case SDLK_UP: return withAlt ? Parent : Up;
    case SDLK_DOWN: return Down;
    case SDLK_PAGEUP: return PageUp;
    case SDLK_PAGEDOWN: return PageDown;
    case SDLK_RETURN:
    case SDLK_KP_ENTER: return when(!withAlt, withControl ? Select : Play);
    case SDLK_TAB: return when(!withAlt, (key.mod & KMOD_SHIFT) != 0 ? PreviousPlace : NextPlace);
    case SDLK_a: return when(withControl, SelectAll);
    case SDLK_s: return when(withControl, Save);
    default: return std::nullopt;
  }
}

void Gallery::perform(KeyAction action, GuiFrame& frame) {
  switch (action) {
    case KeyAction::Left: return moveCursor(-1);
    case KeyAction::Right: return moveCursor(1);
    case KeyAction::Up: return moveCursor(-columns_);
    case KeyAction::Down: return moveCursor(cursor_ ? columns_ : 0);
    case KeyAction::PageUp: return moveCursor(-columns_ * rowsPerPage_);
    case KeyAction::PageDown: return moveCursor(columns_ * rowsPerPage_);
    case KeyAction::First: return moveCursor(-std::ssize(shown_));
    case KeyAction::Last: return moveCursor(std::ssize(shown_));
    case KeyAction::Play:
      if (const fs::path path = typedPath(); !path.empty()) {
        if (std::error_code ignored; is_directory(path, ignored)) return enter(path);
        frame.actions.callbacks.emplace_back(std::bind_front(actions_.open, path));
        return;
      }
      if (!shown_.empty()) return play(frame, cursor_.value_or(0));
      if (!shownFolders_.empty()) enter(fs::path(shownFolders_.front()));
      return;
    case KeyAction::Select:
      if (!shown_.empty()) toggle(cursor_.value_or(0));
      return;
    case KeyAction::SelectAll:
      if (!shown_.empty()) selectRange(0, shown_.size() - 1);
      return;
    case KeyAction::Save:
      frame.actions.callbacks.emplace_back(std::bind_front(actions_.savePlaylist, selected_));
      return;
    case KeyAction::Parent:
      if (place_->kind == Place::Kind::Folder) enter(fs::path(folder_.source.path).parent_path());
      return;
    case KeyAction::NextPlace:
    case KeyAction::PreviousPlace: break;
  }
  const std::vector<Place> all = places();
  const std::size_t index = std::ranges::find(all, *place_) - all.begin();
  goTo(all[(index + (action == KeyAction::NextPlace ? 1 : all.size() - 1)) % all.size()]);
}

void Gallery::moveCursor(std::ptrdiff_t steps) {
  if (shown_.empty()) return;
  cursor_ = std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(cursor_.value_or(0)) + steps, 0,
                                       std::ssize(shown_) - 1);
  scrollsToCursor_ = true;
}

void Gallery::play(GuiFrame& frame, std::size_t index) const {
  std::vector<ShaderAddress> addresses;
  addresses.reserve(shown_.size());
  for (const auto& item : shown_) addresses.push_back(item->address);
  frame.actions.callbacks.emplace_back(std::bind_front(actions_.play, std::move(addresses), index));
}

fs::path Gallery::typedPath() const {
  const fs::path path = withHomeExpanded(std::string(trim(query_)));
  std::error_code ignored;
  return path.has_root_directory() && exists(path, ignored) ? realPath(path) : fs::path();
}

bool Gallery::isSelected(const CatalogItem& item) const {
  return std::ranges::find(selected_, item.address) != selected_.end();
}

void Gallery::toggle(std::size_t index) {
  lastToggled_ = index;
  if (std::erase(selected_, shown_[index]->address) == 0) selectRange(index, index);
}

void Gallery::selectRange(std::size_t from, std::size_t to) {
  for (std::size_t i = std::min(from, to); i <= std::max(from, to) && i < shown_.size(); ++i) {
    // A playlist can name only files.
    if (!shown_[i]->address.path.empty() && !isSelected(*shown_[i])) selected_.push_back(shown_[i]->address);
  }
}

}  // namespace mainimage
