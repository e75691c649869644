#include "tests/support/display.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xcb/xcb.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "compat/base/text.h"

namespace mainimage::test {
namespace {

/// Owns what XCB has allocated.
template <typename Reply>
auto owned(Reply* reply) {
  return std::unique_ptr<Reply, decltype(&std::free)>(reply, std::free);
}

void await(const std::function<bool()>& holds, const std::string& what) {
  if (!eventually(holds)) throw std::runtime_error("Timed out waiting for " + what);
}

xcb_atom_t atomOf(xcb_connection_t* connection, std::string_view name) {
  return owned(xcb_intern_atom_reply(connection, xcb_intern_atom(connection, 0, name.size(), name.data()),
                                     nullptr))
      ->atom;
}

xcb_window_t rootOf(xcb_connection_t* connection) {
  return xcb_setup_roots_iterator(xcb_get_setup(connection)).data->root;
}

std::string fileUriOf(const std::string& path) {
  std::string uri = "file://";
  for (const char c : path) uri += c == '/' ? "/" : fmt::format("%{:02X}", static_cast<std::uint8_t>(c));
  return uri;
}

template <typename Event>
void sendEvent(xcb_connection_t* connection, xcb_window_t to, const Event& event) {
  std::array<char, 32> bytes{};
  std::memcpy(bytes.data(), &event, sizeof event);
  xcb_send_event(connection, 0, to, 0, bytes.data());
  xcb_flush(connection);
}

}  // namespace

VirtualDisplay::VirtualDisplay()
    : server_({"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-dpi", "96", "-screen", "0",
               fmt::format("{}x{}x24", kScreen.width, kScreen.height)}),
      connection_(nullptr, xcb_disconnect) {
  await([&] { return server_.out().ends_with('\n'); }, "Xvfb");
  name_ = ":" + std::string(trim(server_.out()));
  clientEnvironment_ = {"DISPLAY=" + name_};
  connection_.reset(xcb_connect(name_.c_str(), nullptr));
  if (xcb_connection_has_error(connection()) != 0) throw std::runtime_error("Cannot connect to Xvfb.");
  xdotool({"mousemove", "0", "0"});  // Keep the pointer away from where windows open.
}

ProcessOptions VirtualDisplay::processOptions(Words environment) const {
  environment.insert(environment.begin(), clientEnvironment_.begin(), clientEnvironment_.end());
  return {.environment = std::move(environment)};
}

std::string VirtualDisplay::xdotool(Words arguments) const {
  arguments.insert(arguments.begin(), "xdotool");
  return std::string(trim(run(arguments, {.environment = {"DISPLAY=" + name_}}).out));
}

void VirtualDisplay::setClipboard(const std::string& text) {
  const bool isX11 = westonWindow_.empty();
  const Words copy =
      isX11 ? Words{"xclip", "-selection", "clipboard", "-quiet"} : Words{"wl-copy", "--foreground"};
  const Words paste =
      isX11 ? Words{"xclip", "-selection", "clipboard", "-out"} : Words{"wl-paste", "--no-newline"};
  clipboardOwner_.emplace(copy, ProcessOptions{text, clientEnvironment_});
  await([&] { return run(paste, processOptions()).out == text; }, "the clipboard");
}

void VirtualDisplay::startWeston(const WestonOptions& options) {
  const std::string config = westonFolder_.write("weston.ini",
                                                 "[shell]\npanel-position=none\nbackground-color="
                                                 "0xff202020\nstartup-animation=none\nclose-animation=none\n"
                                                 "[input-method]\npath=\n");
  const std::string socket = westonFolder_.path().filename();
  Words command = {"weston",
                   "--backend=x11-backend.so",
                   "--use-pixman",
                   "--config=" + config,
                   "--socket=" + socket,
                   fmt::format("--width={}", kScreen.width / options.scale),
                   fmt::format("--height={}", kScreen.height / options.scale),
                   fmt::format("--scale={}", options.scale)};
  if (options.hasXwayland) command.emplace_back("--xwayland");
  windowManager_.emplace(command, ProcessOptions{.environment = {"DISPLAY=" + name_}});
  // Returns the rest of the line of Weston's log.
  const auto awaitLog = [&](const std::string& start) {
    std::string log;
    const auto isLogged = [&] {
      log = windowManager_->err();
      return log.find('\n', log.find(start)) != std::string::npos;
    };
    if (!eventually(isLogged)) throw std::runtime_error("Weston has not started: " + log);
    log.erase(0, log.find(start) + start.size());
    return log.substr(0, log.find('\n'));
  };
  westonWindow_ = awaitLog("window id ");
  awaitLog("launching");  // The socket is ready before Weston launches its desktop shell.
  clientEnvironment_ = {"WAYLAND_DISPLAY=" + socket};
  if (options.hasXwayland) clientEnvironment_.push_back("DISPLAY=" + awaitLog("listening on display "));
  xdotool({"windowfocus", "--sync", westonWindow_, "mousemove", std::to_string(kScreen.width - 1),
           std::to_string(kScreen.height - 1)});
}

void VirtualDisplay::startWindowManager() {
  windowManager_.emplace(Words{"openbox", "--sm-disable", "--startup", "echo ready"}, processOptions());
  await([&] { return windowManager_->out().find("ready") != std::string::npos; }, "openbox");
}

PlayerWindow::PlayerWindow(const VirtualDisplay& display, const Words& arguments, const Words& environment)
    : display_(display), process_(mainimageWith(arguments), display.processOptions(environment)) {
  // A kiosk's window belongs to a child process.
  search_ = !arguments.empty() && arguments.front() == "kiosk"
                ? Words{"search", "--onlyvisible", "--name", "^kiosk - mainimage$"}
                : Words{"search", "--onlyvisible", "--all", "--pid", std::to_string(process_.id()),
                        "--name", "mainimage$"};
  findAgain();
}

void PlayerWindow::findAgain() {
  const auto hasAppeared = [&] {
    id_ = display_.westonWindow().empty() ? display_.xdotool(search_) : display_.westonWindow();
    return !id_.empty();
  };
  if (!eventually(hasAppeared)) throw std::runtime_error("No window has appeared: " + process_.err());
  display_.xdotool({"windowfocus", "--sync", id_});
}

void PlayerWindow::signalOwner(int signal) const {
  if (const std::string id = display_.xdotool({"getwindowpid", id_}); !id.empty())
    kill(std::stoi(id), signal);
}

std::string PlayerWindow::title() const {
  return display_.xdotool({"getwindowname", id_});
}

Size PlayerWindow::size() const {
  xcb_connection_t* connection = display_.connection();
  const auto reply =
      owned(xcb_get_geometry_reply(connection, xcb_get_geometry(connection, std::stoul(id_)), nullptr));
  if (!reply) throw std::runtime_error("The window has closed: " + process_.err());
  return {reply->width, reply->height};
}

Image PlayerWindow::screenshot() const {
  Image image{.size = size()};
  image.texels.resize(image.size.area() * 4);
  xcb_connection_t* connection = display_.connection();
  const auto request = xcb_get_image(connection, XCB_IMAGE_FORMAT_Z_PIXMAP, std::stoul(id_), 0, 0,
                                     image.size.width, image.size.height, ~0U);
  const auto reply = owned(xcb_get_image_reply(connection, request, nullptr));
  if (!reply) return image;  // The window has just shrunk.
  const std::uint8_t* bgrx = xcb_get_image_data(reply.get());
  for (std::size_t i = 0; i < image.texels.size(); i += 4)
    std::ranges::copy(std::array<std::uint8_t, 4>{bgrx[i + 2], bgrx[i + 1], bgrx[i], 255}, &image.texels[i]);
  return image;
}

testing::AssertionResult PlayerWindow::eventuallyShows(Rgba color, std::optional<int> x,
                                                       std::optional<int> y) const {
  Rgba seen{};
  const auto shows = [&] {
    const Image now = screenshot();
    if (x >= now.size.width || y >= now.size.height) return false;
    seen = pixelOf(now, x.value_or(now.size.width / 2), y.value_or(now.size.height / 2));
    return seen == color;
  };
  if (eventually(shows)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fmt::format("The window shows ({})\n{}", fmt::join(seen, ", "),
                                                    process_.err());
}

testing::AssertionResult PlayerWindow::eventuallyPrints(const std::string& text) const {
  // Under Wine, the Windows program prints /tmp/a as Z:\tmp\a.
  const auto withSlashes = [](const std::string& each) {
    return absl::StrReplaceAll(each, {{"Z:\\", "/"}, {"\\", "/"}});
  };
  if (eventually([&] { return withSlashes(process_.err()).find(withSlashes(text)) != std::string::npos; }))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "The player has printed: " << process_.err();
}

void PlayerWindow::moveTo(int x, int y) const {
  // Weston adds up relative motions, and can start out of step with X. Hitting two corners aligns them.
  if (!display_.westonWindow().empty())
    display_.xdotool({"mousemove", "9999", "9999", "mousemove", "0", "0"});
  display_.xdotool({"mousemove", "--window", id_, "--", std::to_string(x), std::to_string(y)});
}

void PlayerWindow::click(int x, int y) const {
  moveTo(x, y);
  display_.xdotool({"click", "--delay", "0", "1"});
}

void PlayerWindow::type(const std::string& key) const {
  display_.xdotool({"key", key});
}

void PlayerWindow::resize(Size size) const {
  display_.xdotool({"windowsize", id_, std::to_string(size.width), std::to_string(size.height)});
}

// This plays the drag source of the XDND protocol.
void PlayerWindow::drop(const std::string& path) const {
  xcb_connection_t* connection = display_.connection();
  const xcb_window_t target = std::stoul(id_);
  const xcb_window_t source = xcb_generate_id(connection);
  xcb_create_window(connection, 0, source, rootOf(connection), 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY, 0,
                    0, nullptr);
  xcb_set_selection_owner(connection, source, atomOf(connection, "XdndSelection"), XCB_CURRENT_TIME);
  const auto tell = [&](const char* message, std::uint32_t flags, std::uint32_t first) {
    sendEvent(connection, target,
              xcb_client_message_event_t{XCB_CLIENT_MESSAGE,
                                         32,
                                         0,
                                         target,
                                         atomOf(connection, message),
                                         {.data32 = {source, flags, first}}});
  };
  constexpr std::uint32_t kVersion = 5 << 24;
  tell("XdndEnter", kVersion, atomOf(connection, "text/uri-list"));
  tell("XdndPosition", 0, 0);
  tell("XdndDrop", 0, XCB_CURRENT_TIME);

  const auto hasAnswered = [&] {
    const auto event = owned(xcb_poll_for_event(connection));
    if (!event || event->response_type != XCB_SELECTION_REQUEST) return false;
    const auto& request = *reinterpret_cast<const xcb_selection_request_event_t*>(event.get());
    const std::string list = fileUriOf(path) + "\r\n";
    xcb_change_property(connection, XCB_PROP_MODE_REPLACE, request.requestor, request.property,
                        request.target, 8, list.size(), list.data());
    sendEvent(connection, request.requestor,
              xcb_selection_notify_event_t{XCB_SELECTION_NOTIFY, 0, 0, request.time, request.requestor,
                                           request.selection, request.target, request.property});
    return true;
  };
  await(hasAnswered, "the window to take the drop");
}

}  // namespace mainimage::test
