#include "player/player.h"

#include "player/key_codes.h"

namespace mainimage {
namespace {

// A picture that has stopped changing is looked at again this often, in case the frame rate feeds it.
constexpr int kIdleMilliseconds = 250;

std::string titleOf(const ShaderInfo& info) {
  const std::string credit = info.author.empty() ? info.title : info.title + " by " + info.author;
  return credit.empty() ? "mainimage" : credit + " - mainimage";
}

}  // namespace

Player::Player(Window& window, std::shared_ptr<const CompiledShader> shader, double startSeconds,
               UniformValues uniforms)
    : window_(window),
      renderer_(std::move(shader), window.pixelSize()),
      playback_(startSeconds),
      uniforms_(std::move(uniforms)) {
  window_.setTitle(titleOf(renderer_.shader().shader.info));
}

void Player::run() {
  while (!isClosing_) {
    const bool isIdle = (playback_.isPaused() || isStill_) && !wantsFrame_ && !mouse_.hasNews();
    SDL_Event event;
    if (isIdle && SDL_WaitEventTimeout(&event, kIdleMilliseconds) != 0) handle(event);
    while (SDL_PollEvent(&event) != 0) handle(event);

    if (const Size size = window_.pixelSize(); size != renderer_.size()) {
      renderer_.resize(size);
      wantsFrame_ = true;
    }
    if (!playback_.isPaused() || wantsFrame_ || mouse_.hasNews()) drawFrame();
    if (std::exchange(wantsPresenting_, false)) {
      renderer_.canvas().present(renderer_.image(), renderer_.size());
      window_.swap();
    }
  }
}

void Player::drawFrame() {
  FrameInput input = playback_.nextFrame(std::chrono::steady_clock::now());
  input.date = localDateOf(std::chrono::system_clock::now());
  input.mouse = mouse_.nextFrame();
  input.keyboard = keyboard_.nextFrame();
  input.uniforms = uniforms_;
  isStill_ = !renderer_.draw(input);
  wantsPresenting_ |= !isStill_;
  wantsFrame_ = false;
}

void Player::handle(const SDL_Event& event) {
  switch (event.type) {
    case SDL_QUIT: isClosing_ = true; break;
    case SDL_WINDOWEVENT: wantsPresenting_ = true; break;
    case SDL_MOUSEBUTTONDOWN: mouse_.press(window_.pixelAt(event.button.x, event.button.y)); break;
    case SDL_MOUSEMOTION: mouse_.move(window_.pixelAt(event.motion.x, event.motion.y)); break;
    case SDL_MOUSEBUTTONUP: mouse_.release(); break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: handleKey(event.key); break;
    default: break;
  }
}

void Player::handleKey(const SDL_KeyboardEvent& event) {
  const bool isPress = event.type == SDL_KEYDOWN;
  if (event.repeat != 0 || (isPress && handleShortcut(event.keysym))) return;
  const std::optional<int> code = browserKeyCode(event.keysym);
  if (!code) return;
  isPress ? keyboard_.press(*code) : keyboard_.release(*code);
  wantsFrame_ |= renderer_.shader().uses(ChannelKind::Keyboard);
}

bool Player::handleShortcut(const SDL_Keysym& key) {
  const bool withAlt = (key.mod & KMOD_ALT) != 0;
  const bool isBare = !withAlt && !renderer_.shader().uses(ChannelKind::Keyboard);
  const auto is = [&](SDL_Keycode bare, SDL_Keycode alt) {
    return (isBare && key.sym == bare) || (withAlt && key.sym == alt);
  };
  if (is(SDLK_SPACE, SDLK_UP)) {
    playback_.setPaused(!playback_.isPaused());
  } else if (is(SDLK_BACKSPACE, SDLK_DOWN)) {
    playback_.rewind();
    renderer_.rewind();
    wantsFrame_ = true;
  } else if (is(SDLK_F11, SDLK_RETURN) || (isBare && key.sym == SDLK_ESCAPE && window_.isFullscreen())) {
    window_.setFullscreen(!window_.isFullscreen());
  } else {
    return false;
  }
  return true;
}

}  // namespace mainimage
