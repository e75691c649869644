// Goes at the top of a ported page, and plays it as `mainimage render` would: with a fixed clock and date, and
// with the input of `parent.job.events`. It gives `parent.finish` the last frame as a PNG, or an error.

const { start, frames, events } = parent.job;
let [frameNow, isHeld] = [0, false];

addEventListener("error", (event) => parent.finish(event.message));
addEventListener("unhandledrejection", (event) => parent.finish(`${event.reason}`));
console.error = (...parts) => parent.finish(parts.join(" "));

const RealDate = Date;
window.Date = class extends RealDate {
  constructor() { super(2020, 0, 1, 12, 0, 0, Math.round(frameNow / 0.06)); }
};

/** Sends the events that come before this frame. A pointer's place counts from the top left. */
function act() {
  const canvas = document.querySelector("canvas");
  for (const [type, x, y] of events[frameNow] ?? []) {
    isHeld = { down: true, up: false }[type] ?? isHeld;
    const send = (kind, name) => canvas.dispatchEvent(new kind(name, { clientX: x, clientY: y, keyCode: x, buttons: +isHeld, isPrimary: true, bubbles: true }));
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

if (parent.job.target !== "p5") {
  const offset = parent.job.target === "webgl" ? 0 : 1000 * start; // That page takes its start from the URL.
  window.requestAnimationFrame = (draw) => setTimeout(() => {
    if (frameNow === frames) return;
    act();
    draw(offset + (1000 * frameNow) / 60);
    endFrame();
  });
  addEventListener("DOMContentLoaded", () => document.querySelectorAll("#error").forEach((error) => {
    new MutationObserver(() => parent.finish(error.textContent)).observe(error, { attributes: true });
  }));
} else {
  addEventListener("DOMContentLoaded", () => {
    p5.prototype.millis = () => 1000 * (start + frameNow / 60);
    p5.prototype.frameRate = () => 60;
    const draw = window.draw;
    window.draw = () => {
      p5.instance.deltaTime = 1000 / 60;
      p5.instance._setProperty?.("deltaTime", 1000 / 60); // p5.js 1 copies its properties to `window`.
      act();
      draw();
      if (!endFrame()) noLoop();
    };
  });
}
