// Goes at the top of a ported page, and plays it as `mainimage render` would: with a fixed clock and date, and
// with the input of `parent.job.events`. It gives `parent.finish` the last frame as a PNG, or an error.

const { start, frames, events } = parent.job;
let frameNow = 0;

addEventListener("error", (event) => parent.finish(event.message));
addEventListener("unhandledrejection", (event) => parent.finish(`${event.reason}`));

const RealDate = Date;
window.Date = class extends RealDate {
  constructor() { super(2020, 0, 1, 12, 0, 0, Math.round(frameNow / 0.06)); }
};

/** Sends the events that come before this frame. A pointer's place counts from the top left. */
function act() {
  const canvas = document.querySelector("canvas");
  for (const [type, x, y] of events[frameNow] ?? []) {
    const send = (kind, name) => canvas.dispatchEvent(new kind(name, { clientX: x, clientY: y, keyCode: x, bubbles: true }));
    if (type.startsWith("key")) {
      send(KeyboardEvent, type);
    } else {
      send(PointerEvent, `pointer${type}`);
      send(MouseEvent, `mouse${type}`);
    }
  }
}

/** @returns {boolean} whether there are more */
function endFrame() {
  if (++frameNow < frames) return true;
  document.querySelector("canvas").toBlob(parent.finish);
  return false;
}

if (parent.job.target === "webgl") {
  window.requestAnimationFrame = (draw) => setTimeout(() => {
    if (frameNow === frames) return;
    act();
    draw((1000 * frameNow) / 60);
    endFrame();
  });
  const watch = new MutationObserver(() => parent.finish(document.querySelector("#error").textContent));
  addEventListener("DOMContentLoaded", () => watch.observe(document.querySelector("#error"), { attributes: true }));
} else {
  addEventListener("DOMContentLoaded", () => {
    p5.prototype.millis = () => 1000 * (start + frameNow / 60);
    p5.prototype.frameRate = () => 60;
    const draw = window.draw;
    window.draw = () => {
      p5.instance._setProperty("deltaTime", 1000 / 60);
      act();
      draw();
      if (!endFrame()) noLoop();
    };
  });
}
