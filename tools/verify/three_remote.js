// Goes at the top of a three.js page, and plays it as `mainimage render` would: with a fixed clock and mouse, and
// with every file loaded before the first frame. It gives `parent.finish` the last frame over black, or an error.
(() => {
  const { frames, mouse: [x, y] } = parent.job;
  const requests = [];
  const loads = [];
  let millis = 0;

  addEventListener("error", (event) => parent.finish(event.message));
  addEventListener("unhandledrejection", (event) => parent.finish(`${event.reason}`));
  console.error = (...parts) => parent.finish(parts.join(" "));
  performance.now = () => millis;
  Date.now = () => Math.floor(Date.UTC(2020, 0, 1, 12) + millis);
  window.requestAnimationFrame = (callback) => requests.push(callback);

  // The canvas is read after the browser may have shown it.
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (type, options) {
    return getContext.call(this, type, { ...options, preserveDrawingBuffer: true });
  };
  const realFetch = fetch;
  window.fetch = (url) => (loads[loads.length] = realFetch(url).then(async (response) => new Response(await response.blob())));
  const { createElementNS } = document;
  document.createElementNS = (space, tag) => {
    const element = createElementNS.call(document, space, tag);
    if (tag === "img") loads.push(new Promise((resolve) => element.addEventListener("load", resolve)));
    return element;
  };

  addEventListener("load", async () => {
    do await Promise.all([...loads.splice(0), new Promise((resolve) => setTimeout(resolve, 200))]); while (loads.length > 0);
    const canvas = document.querySelector("canvas[data-engine]") ?? document.querySelector("canvas");
    document.body.style.margin = 0;
    for (const [Event, type] of [[PointerEvent, "pointermove"], [MouseEvent, "mousemove"]]) {
      canvas.dispatchEvent(new Event(type, { clientX: x, clientY: y, bubbles: true }));
    }
    for (let frame = 0; frame < frames; frame++) {
      millis = (1000 * frame) / 60;
      requests.splice(0).forEach((callback) => callback(millis));
    }
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.fillRect(0, 0, canvas.width, canvas.height);
    copy.drawImage(canvas, 0, 0);
    parent.finish(await copy.canvas.convertToBlob());
  });
})();
