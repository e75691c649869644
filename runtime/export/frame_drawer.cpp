#include "runtime/export/frame_drawer.h"

namespace mainimage {
namespace {

// Without a wait now and then, frames that are not read back would pile up in the driver's queue.
constexpr std::int64_t kFramesBetweenWaits = 16;

}  // namespace

FrameDrawer::FrameDrawer(std::shared_ptr<const CompiledShader> shader, const Job& job,
                         std::optional<Size> tileSize)
    : renderer_(std::move(shader), job.drawnSize(), std::nullopt, tileSize),
      job_(job),
      earliestFrame_(job.input.earliestFrame(plan().hasFeedback())),
      latestFrame_(earliestFrame_ - 1),
      media_(renderer_.shader(),
             [this](std::int64_t frame) { return job_.input.secondsAt(earliestFrame_ + frame); }) {}

const gl::Texture& FrameDrawer::draw(Subframe at, Tile tile) {
  // A whole frame is drawn in the plan's order. Blur samples all see the feedback of the finished frame.
  const bool isWholeFrame = at.frame != latestFrame_ && at.fraction == 0 && job_.blurSamples == 1;
  advanceThrough(isWholeFrame ? at.frame - 1 : at.frame);

  RecordedFrame drawn = job_.drawnFrame(at);
  if (std::exchange(latestFrame_, at.frame) != at.frame) renderer_.prepareFor(drawn);
  if (!drawn_ || drawn_->frame != at.frame) live_ = media_.inputsOf(at.frame - earliestFrame_);
  drawn.input.live = live_;
  const bool isSameTime = std::exchange(drawn_, at) == at;
  if (renderer_.moveTile(tile) && isSameTime) {
    drawPasses(drawn.input, Passes::OnlyImage);
  } else {
    drawPasses(drawn.input, isWholeFrame ? Passes::All : Passes::OnlyStateless);
  }
  return stretchedImage();
}

void FrameDrawer::advanceThrough(std::int64_t frame) {
  while (plan().hasFeedback() && latestFrame_ < frame) {
    RecordedFrame drawn = job_.drawnFrame({++latestFrame_});
    renderer_.prepareFor(drawn);
    drawn.input.live = media_.inputsOf(latestFrame_ - earliestFrame_, true);
    drawPasses(drawn.input, Passes::OnlyFeedback);
    if (latestFrame_ % kFramesBetweenWaits == 0) glFinish();
  }
}

void FrameDrawer::drawPasses(const FrameInput& input, Passes passes) {
  renderer_.draw(input, passes);
  loopCheck_.afterFrame(renderer_, input);
}

const gl::Texture& FrameDrawer::stretchedImage() {
  const gl::Texture& image = renderer_.image();
  if (renderer_.size() == job_.drawnSize()) return image;
  // The window was resized while the replay was being recorded.
  if (!stretched_) stretched_.emplace(gl::TextureLayout{job_.drawnSize(), image.layout().format});
  const gl::Object<gl::Kind::Framebuffer> framebuffer;
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer.id());
  stretched_->attach(GL_DRAW_FRAMEBUFFER, 0);
  canvas().present(image, job_.drawnSize(), framebuffer.id());
  return *stretched_;
}

}  // namespace mainimage
