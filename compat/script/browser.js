// The little of a browser that a script which draws with shaders needs. Nothing here reaches the machine.

// The code that follows in the prelude sets these for each frame. `date` is local time, written as if it were UTC.
const browser = { width: 1280, height: 720, milliseconds: 0, date: Date.UTC(2020, 0, 1, 12), readsSize: false };

const ignore = () => {};

// A script may assign to any of these globals, or declare its own of the same name.
function defineGetter(object, name, get) {
  const set = (value) => Object.defineProperty(object, name, { value, writable: true, configurable: true });
  Object.defineProperty(object, name, { get, set, configurable: true });
}

// This is the generator mulberry32, with a fixed seed so that every run draws the same.
let randomState = 0x9e3779b9;
Math.random = () => {
  randomState = (randomState + 0x6d2b79f5) | 0;
  let bits = Math.imul(randomState ^ (randomState >>> 15), randomState | 1);
  bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
  return ((bits ^ (bits >>> 14)) >>> 0) / 4294967296;
};

for (const unit of ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds", "Milliseconds"]) {
  Date.prototype["get" + unit] = Date.prototype["getUTC" + unit];
  if (unit !== "Day") Date.prototype["set" + unit] = Date.prototype["setUTC" + unit];
}
Date.prototype.getTimezoneOffset = () => 0;
Date.now = () => Math.floor(browser.date);
globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
  apply: (Native) => new Native(Native.now()).toUTCString(),
  construct: (Native, given) => new Native(given.length > 1 ? Native.UTC(...given) : (given[0] ?? Native.now())),
});

// Events do not bubble: every listener hears every event of its type.
const listeners = new Map();

class PageElement {
  constructor(textContent = "") {
    Object.assign(this, { textContent, text: textContent, innerText: textContent, innerHTML: textContent });
    Object.assign(this, { style: {}, dataset: {}, classList: { add: ignore, remove: ignore, toggle: ignore } });
  }

  get clientWidth() { return innerSize().width; }
  get clientHeight() { return innerSize().height; }
  get offsetWidth() { return innerSize().width; }
  get offsetHeight() { return innerSize().height; }
  getBoundingClientRect() { return { x: 0, y: 0, left: 0, top: 0, ...innerSize() }; }
  addEventListener(type, listener) { listeners.set(type, [...(listeners.get(type) ?? []), listener]); }
  removeEventListener(type, listener) {
    listeners.set(type, (listeners.get(type) ?? []).filter((each) => each !== listener));
  }
  appendChild(child) { return child; }
  append() {}
  remove() {}
  setAttribute() {}
}

function innerSize() {
  browser.readsSize = true;
  return { width: browser.width, height: browser.height };
}

// Returns the event, for handlers of other kinds.
function dispatchEvent(type, fields = {}) {
  const event = { type, preventDefault: ignore, stopPropagation: ignore, ...fields };
  for (const listener of [...(listeners.get(type) ?? []), globalThis["on" + type]]) listener?.(event);
  return event;
}

const timers = new Map();
let timerCount = 0;

function addTimer(callback, delay, period) {
  timers.set(++timerCount, { callback, due: browser.milliseconds + (+delay || 0), period });
  return timerCount;
}

// Call this once a frame. It runs the timers that are due, and the callbacks of requestAnimationFrame().
function runTimers() {
  for (const [id, timer] of [...timers]) {
    if (timer.due > browser.milliseconds + 1e-6 || !timers.has(id)) continue;
    if (timer.period === undefined) timers.delete(id);
    else timer.due += timer.period;
    timer.callback(browser.milliseconds);
  }
}

// `host.textOfElement(id)` is optional. Pages keep shaders in <script> elements.
const elementWithId = (id) => new PageElement(host.textOfElement?.(String(id)) ?? "");

Object.assign(globalThis, {
  window: globalThis,
  self: globalThis,
  devicePixelRatio: 1,
  navigator: { userAgent: "", maxTouchPoints: 0 },
  location: { href: "", search: "", hash: "" },
  console: new Proxy({}, { get: () => ignore }),
  alert: ignore,
  performance: { now: () => browser.milliseconds },
  document: Object.assign(new PageElement(), {
    body: new PageElement(),
    documentElement: new PageElement(),
    createElement: () => new PageElement(),
    getElementById: elementWithId,
    querySelector: (selector) => elementWithId(String(selector).split("#").pop()),
  }),
  addEventListener: PageElement.prototype.addEventListener,
  removeEventListener: PageElement.prototype.removeEventListener,
  setTimeout: (callback, delay, ...rest) => addTimer(() => callback(...rest), delay),
  setInterval: (callback, delay, ...rest) => addTimer(() => callback(...rest), delay, +delay || 0),
  requestAnimationFrame: (callback) => addTimer(callback, 0),
});
for (const name of ["clearTimeout", "clearInterval", "cancelAnimationFrame"]) {
  globalThis[name] = (id) => void timers.delete(id);
}
defineGetter(globalThis, "innerWidth", () => innerSize().width);
defineGetter(globalThis, "innerHeight", () => innerSize().height);
