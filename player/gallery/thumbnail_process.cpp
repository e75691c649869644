// A request is one line of CBOR in Base64: a shader's address, or a number of seconds. A reply is one line
// with a word, followed by the pixels, or else with an error message.
#include "player/gallery/thumbnail_process.h"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <span>

#include "compat/base/text.h"
#include "player/session/saving.h"
#include "player/session/selection.h"
#include "runtime/input/scripted_input.h"
#include "runtime/inspect/test_frames.h"
#include "runtime/render/renderer.h"

namespace mainimage {
namespace {

constexpr int kThumbnailReplyPipe = 3;  // A driver may print to the standard streams.
constexpr std::string_view kChangedReply = "changed";
constexpr std::string_view kStillReply = "still";
// Many shaders fade in, and feedback needs frames to build up.
constexpr double kThumbnailSeconds = 10;
constexpr std::int64_t kThumbnailFeedbackFrames = 240;
constexpr std::chrono::milliseconds kMaxThumbnailFeedbackTime(700);
constexpr double kThumbnailFrameSeconds = 1.0 / 60;

/// Plays one shader in the thumbnail process.
class ThumbnailAnimation {
 public:
  explicit ThumbnailAnimation(const std::shared_ptr<const CompiledShader>& shader)
      : renderer_(shader, kGalleryThumbnailSize) {
    if (!shader->plan.hasFeedback()) {
      seconds_ = kThumbnailSeconds;
      return;
    }
    const auto drawFeedback = [this] {
      draw(kThumbnailFrameSeconds, Passes::OnlyFeedback);
      glFinish();
    };
    drawFeedback();  // Drivers compile during the first draw, so it is not timed.
    const auto deadline = std::chrono::steady_clock::now() + kMaxThumbnailFeedbackTime;
    while (frame_ < kThumbnailFeedbackFrames && std::chrono::steady_clock::now() < deadline) drawFeedback();
  }

  /// Returns the reply for a frame that is `seconds` after the last.
  std::string advance(double seconds) {
    const bool hasChanged = draw(seconds, Passes::All);
    const Image image = screenshotOf(renderer_);
    if (const auto overrun = renderer_.takeLoopOverrun();
        overrun && overrun->diagnostic.severity == Severity::Error)
      throw ShaderError({overrun->diagnostic});
    return std::string(hasChanged ? kChangedReply : kStillReply) + '\n' +
           std::string(image.texels.begin(), image.texels.end());
  }

 private:
  bool draw(double secondsLater, Passes passes) {
    FrameInput input = ScriptedInput().at(frame_);
    input.seconds = seconds_ += frame_++ > 0 ? secondsLater : 0;
    input.live = testPatterns(renderer_.shader(), seconds_);
    return renderer_.draw(input, passes);
  }

  Renderer renderer_;
  std::int64_t frame_ = 0;
  double seconds_ = 0;
};

}  // namespace

std::optional<ThumbnailFrame> ThumbnailProcess::firstFrame(const ShaderAddress& shader,
                                                           const std::stop_token& stop) {
  return ask(shader, stop);
}

std::optional<ThumbnailFrame> ThumbnailProcess::nextFrame(double seconds, const std::stop_token& stop) {
  return ask(seconds, stop);
}

void ThumbnailProcess::start() {
  PipeEnds requests;
  PipeEnds replies;
  static_assert(kThumbnailReplyPipe == 3);
  process_.emplace(command_, std::vector{requests.readEnd.number(), -1, -1, replies.writeEnd.number()});
  process_->lowerPriority();
  requests_ = std::move(requests.writeEnd);
  replies_ = std::move(replies.readEnd);
}

std::optional<ThumbnailFrame> ThumbnailProcess::ask(const Json& request, const std::stop_token& stop) {
  const char* failure = "This shader crashed the process that drew it.";
  try {
    if (!process_) start();
    const std::string line = absl::Base64Escape(toCbor(request)) + '\n';
    PipeReader reader(replies_.number(), stop, std::chrono::steady_clock::now() + timeout_);
    const bool wasSent = writeAll(requests_.number(), std::as_bytes(std::span(line))) == 0;
    if (const std::optional<std::string> reply = wasSent ? reader.readLine() : std::nullopt) {
      if (reply != kChangedReply && reply != kStillReply) return ThumbnailFrame{.error = *reply};
      Image image{.size = kGalleryThumbnailSize};
      image.texels.resize(image.size.area() * image.channels);
      if (reader.read(std::as_writable_bytes(std::span(image.texels))) == image.texels.size())
        return ThumbnailFrame{.image = std::move(image), .isStill = reply == kStillReply};
    }
  } catch (const SystemError& error) {
    return ThumbnailFrame{.error = error.diagnostics().front().message};
  } catch (const Error&) {
    failure = "This shader took too long to draw.";
  }
  end();
  if (stop.stop_requested()) return std::nullopt;
  return ThumbnailFrame{.error = failure, .hasCrashed = true};
}

void serveThumbnails(const ThumbnailServerOptions& options) {
  std::optional<gl::HeadlessContext> context;
  std::optional<ThumbnailAnimation> animation;
  const auto answer = [&](const Json& request) {
    if (request.is_number()) return animation.value().advance(request);
    animation.reset();
    Shader shader = options.load(request);
    std::erase_if(shader.passes, [](const Pass& pass) { return pass.kind == PassKind::Sound; });
    const gl::Device& device = (context ? *context : context.emplace(options.context)).device();
    return animation.emplace(compileShader(device, std::move(shader), options.compiling(device)))
        .advance(kThumbnailFrameSeconds);
  };
  PipeReader requests(kStandardInput, {});
  while (const std::optional<std::string> line = requests.readLine()) {
    std::string reply;
    try {
      std::string request;
      absl::Base64Unescape(*line, &request);
      reply = answer(Json::from_cbor(request));
    } catch (const std::exception&) {
      reply = printable(diagnosticsOf(std::current_exception()).front().message) + '\n';
    }
    if (writeAll(kThumbnailReplyPipe, std::as_bytes(std::span(reply))) != 0) return;
  }
}

}  // namespace mainimage
