/**
 * Follows the pointer and the keyboard by Shadertoy's rules. Events wait in a queue, so that a tap which is shorter
 * than a frame still shows in one.
 */
class Inputs {
  keys = new Uint8Array(256 * 3); // Rows: held, just pressed, toggled.
  mouse = [0, 0, 0, 0];
  pointer = [0, 0, 0];
  takesPresses = true;
  #queue = []; // A move has the canvas's `box`, and a press or a release has a `button`.
  #held = new Set(); // It has key codes and "pointer", as of the end of the queue.
  #isDragging = false;
  #listening;

  /** @param {AbortSignal} signal ends the listening */
  constructor(signal) {
    this.#listening = { signal };
  }

  get hasEvents() {
    return this.#queue.length > 0;
  }

  /** @param {HTMLCanvasElement} canvas */
  followPointer(canvas) {
    const listen = (type, handle) => canvas.addEventListener(type, (event) => event.isPrimary && handle(event), this.#listening);
    const move = ({ clientX, clientY }) => {
      if (!this.takesPresses) return;
      if (this.#queue.at(-1)?.box) this.#queue.pop();
      this.#queue.push({ clientX, clientY, box: canvas.getBoundingClientRect() });
    };
    canvas.style.touchAction = "none";
    listen("pointermove", move);
    listen("pointerdown", (event) => {
      if (event.button !== 0) return;
      move(event);
      this.#change("pointer", true);
      if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
    });
    for (const type of ["pointerup", "pointercancel"]) listen(type, () => this.#change("pointer", false));
  }

  /** @param {HTMLCanvasElement} canvas */
  followKeys(canvas) {
    canvas.tabIndex = 0;
    addEventListener("keydown", (event) => {
      const { target, keyCode } = event;
      const controls = `input, select, textarea, [contenteditable]${keyCode === 13 || keyCode === 32 ? ", a, button" : ""}`;
      if (keyCode > 255 || target.closest?.(controls)) return;
      this.#change(keyCode, true);
      // Space, the page keys and the arrows would scroll. In an <iframe> they would scroll the page around it.
      const scrolls = keyCode >= 32 && keyCode <= 40 && !event.altKey && !event.metaKey;
      if (scrolls && (target === canvas || document.documentElement.scrollHeight <= innerHeight)) event.preventDefault();
    }, this.#listening);
    addEventListener("keyup", ({ keyCode }) => this.#change(keyCode, false), this.#listening);
    addEventListener("blur", () => this.#held.forEach((button) => this.#change(button, false)), this.#listening);
  }

  /** Applies the queue, except that a button changes only once in a frame. @param {number[]} size of the image */
  nextFrame(size) {
    this.keys.fill(0, 256, 512);
    this.mouse[3] = 0 - Math.abs(this.mouse[3]);
    const [changed, delayed] = [new Set(), new Set()];
    for (const event of this.#queue.splice(0)) {
      if (event.box ? delayed.has("pointer") : changed.has(event.button)) {
        delayed.add(event.button);
        this.#queue.push(event);
      } else {
        changed.add(event.button);
        this.#apply(event, size);
      }
    }
  }

  #apply({ button, isDown, clientX, clientY, box }, [width, height]) {
    const { keys, mouse } = this;
    if (box) {
      const [x, y] = [((clientX - box.left) * width) / box.width, ((box.bottom - clientY) * height) / box.height];
      this.pointer = [Math.floor(x), Math.floor(y), 1];
    } else if (button === "pointer") {
      this.#isDragging = isDown;
      [mouse[2], mouse[3]] = isDown ? this.pointer : [0 - mouse[2], mouse[3]];
    } else {
      keys[button] = keys[256 + button] = isDown ? 255 : 0;
      if (isDown) keys[512 + button] ^= 255;
    }
    if (this.#isDragging) [mouse[0], mouse[1]] = this.pointer;
  }

  #change(button, isDown) {
    if (isDown === this.#held.has(button) || (isDown && !this.takesPresses)) return;
    isDown ? this.#held.add(button) : this.#held.delete(button);
    this.#queue.push({ button, isDown });
  }
}
