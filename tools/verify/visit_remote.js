// Goes at the top of a ported page, and gives visit_port.py the object `port`. Frames are drawn and long timers
// run out only when that script says so, so no check depends on the machine's speed.
(() => {
  const realSetTimeout = setTimeout;
  const frameRequests = [];
  const longTimers = [];
  window.requestAnimationFrame = (callback) => frameRequests.push(callback);
  window.setTimeout = (callback, delay) => (delay >= 2000 ? void longTimers.push(callback) : realSetTimeout(callback, delay));

  let meter;
  const { connect } = AudioNode.prototype;
  AudioNode.prototype.connect = function (next) {
    if (next instanceof AudioDestinationNode) connect.call(this, (meter = this.context.createAnalyser()));
    return connect.call(this, next);
  };

  const buttonNamed = (label) => [...document.querySelectorAll("button")].find((each) => each.textContent === label);
  const port = (top.port = {
    clicks: 0,
    idle: () => longTimers.splice(0).forEach((callback) => callback()),
    async step(frames = 1) {
      while (frames-- > 0) {
        await new Promise((resolve) => realSetTimeout(resolve, 20)); // p5.js skips a frame that comes too soon.
        frameRequests.splice(0).forEach((callback) => callback(performance.now()));
      }
    },
    counts() {
      const copy = new OffscreenCanvas(1, 1).getContext("2d");
      document.querySelectorAll("canvas").forEach((canvas) => copy.drawImage(canvas, 0, 0));
      const [taps, keys, frames] = copy.getImageData(0, 0, 1, 1).data;
      return { taps, keys, frames };
    },
    centerOf(label) {
      const box = buttonNamed(label)?.getBoundingClientRect();
      return box && [box.x + box.width / 2, box.y + box.height / 2];
    },
    isShown: (label) => buttonNamed(label)?.checkVisibility({ opacityProperty: true }),
    isAudible() {
      const samples = new Float32Array(meter.fftSize);
      meter.getFloatTimeDomainData(samples);
      return samples.some((sample) => sample !== 0);
    },
  });
  addEventListener("click", () => port.clicks++);
})();
