// p5.Color. Each surface has a colour mode of its own, which is `state.colorMode` and `state.colorRanges`.

class Color {
  constructor(given, { colorMode, colorRanges }) {
    Object.assign(this, { mode: colorMode, maxes: colorRanges });
    const ranges = colorRanges[colorMode];
    const scaled = (value, i) => (value === undefined ? 1 : clamp(value / ranges[i], 0, 1));
    if (given[0] instanceof Color) {
      this._array = [...given[0]._array];
    } else if (typeof given[0] === "string") {
      this._array = parseColor(given[0]);
    } else if (given.length < 3) {
      this._array = [scaled(given[0], 2), scaled(given[0], 2), scaled(given[0], 2), scaled(given[1], 3)];
    } else {
      // A grey has no hue of its own, so the components are kept as they were given.
      this.given = [0, 1, 2, 3].map((i) => scaled(given[i], i));
      this._array = toRgb[colorMode](this.given);
    }
  }

  get levels() { return this._array.map((value) => Math.round(value * 255)); }
  _getRGBA(ranges = [1, 1, 1, 1]) { return this._array.map((value, i) => value * ranges[i]); }
  componentsIn(mode) { return mode === this.mode && this.given ? [...this.given] : [...fromRgb(mode, this._array)]; }
  component(mode, index) { return this.componentsIn(mode)[index] * this.maxes[mode][index]; }
  toString() { return `rgba(${this.levels.slice(0, 3)},${this._array[3]})`; }

  setComponent(mode, index, value) {
    this._array[index] = value / this.maxes[mode][index];
    this.given = undefined;
  }

  setRed(value) { this.setComponent("rgb", 0, value); }
  setGreen(value) { this.setComponent("rgb", 1, value); }
  setBlue(value) { this.setComponent("rgb", 2, value); }
  setAlpha(value) { this.setComponent(this.mode, 3, value); }
}

const premultiplied = ([red, green, blue, alpha]) => [red * alpha, green * alpha, blue * alpha, alpha];
const hueModeOf = (color) => (color.mode === "hsb" ? "hsb" : "hsl");

// These become methods of Surface.
const colorMethods = {
  color(...given) { return given[0] instanceof Color ? given[0] : new Color(given.flat(), this.state); },
  red(color) { return this.color(color).component("rgb", 0); },
  green(color) { return this.color(color).component("rgb", 1); },
  blue(color) { return this.color(color).component("rgb", 2); },
  alpha(color) { return this.color(color).component(this.color(color).mode, 3); },
  hue(color) { return this.color(color).component(hueModeOf(this.color(color)), 0); },
  saturation(color) { return this.color(color).component(hueModeOf(this.color(color)), 1); },
  brightness(color) { return this.color(color).component("hsb", 2); },
  lightness(color) { return this.color(color).component("hsl", 2); },

  colorMode(mode, ...given) {
    if (mode === undefined) return this.state.colorMode;
    if (!toRgb[mode]) return unsupported(`the colour mode ${mode}`);
    const ranges = this.state.colorRanges[mode].map((old, i) => (given.length === 1 ? given[0] : (given[i] ?? old)));
    Object.assign(this.state, { colorMode: mode, colorRanges: { ...this.state.colorRanges, [mode]: ranges } });
  },

  lerpColor(first, second, amount) {
    const { colorMode, colorRanges } = this.state;
    const [from, to] = [first, second].map((color) => this.color(color).componentsIn(colorMode));
    const hasHue = colorMode !== "rgb";
    // The hue takes the shorter way around.
    if (hasHue && Math.abs(from[0] - to[0]) > 0.5) (from[0] < to[0] ? from : to)[0] += 1;
    const mixed = from.map((start, i) => lerp(start, to[i], clamp(amount, 0, 1)));
    if (hasHue) mixed[0] %= 1;
    return this.color(mixed.map((value, i) => value * colorRanges[colorMode][i]));
  },

  paletteLerp(stops, amount) {
    const next = stops.findIndex(([, position]) => amount < position);
    if (next <= 0) return this.color(stops.at(next)[0]);
    const [[first, start], [second, end]] = stops.slice(next - 1);
    return this.lerpColor(first, second, (amount - start) / (end - start));
  },
};
