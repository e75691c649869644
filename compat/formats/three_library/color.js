// THREE.Color, whose components are linear where colour management is on.

const linearOfSrgb = (value) => (value < 0.04045 ? value / 12.92 : Math.pow((value + 0.055) / 1.055, 2.4));
const srgbOfLinear = (value) => (value < 0.0031308 ? value * 12.92 : 1.055 * Math.pow(value, 0.41666) - 0.055);
const isConverted = (space) => THREE.ColorManagement.enabled && space === THREE.SRGBColorSpace;

class Color extends Tuple {
  constructor(...value) { Object.assign(super(), { r: 1, g: 1, b: 1 }).set(...value); }
  get axes() { return ["r", "g", "b"]; }
  get isColor() { return true; }
  convertSRGBToLinear() { return this.map(linearOfSrgb); }
  convertLinearToSRGB() { return this.map(srgbOfLinear); }
  lerpColors(a, b, t) { return this.copy(a.clone().lerp(b, t)); }
  setHex(hex, space = THREE.SRGBColorSpace) { return this.setRGB(...[16, 8, 0].map((shift) => ((hex >> shift) & 255) / 255), space); }
  setStyle(text, space = THREE.SRGBColorSpace) { return this.setRGB(...parseColor(text).slice(0, 3), space); }
  getHexString(space) { return this.getHex(space).toString(16).padStart(6, "0"); }
  getStyle(space) { return "#" + this.getHexString(space); }
  inSpace(space) { return isConverted(space) ? this.clone().convertLinearToSRGB() : this; }

  set(value, g, b) {
    if (g !== undefined) return this.setRGB(value, g, b);
    if (value instanceof Color) return this.copy(value);
    return typeof value === "string" ? this.setStyle(value) : isNumber(value) ? this.setHex(value) : this;
  }

  setRGB(r, g, b, space) {
    Object.assign(this, { r, g, b });
    return isConverted(space) ? this.convertSRGBToLinear() : this;
  }

  setHSL(hue, saturation, lightness, space) {
    const [r, g, b] = rgbOfHsl([MathUtils.euclideanModulo(hue, 1), clamp(saturation, 0, 1), clamp(lightness, 0, 1)]);
    return this.setRGB(r, g, b, space);
  }

  getHSL(result = {}, space) {
    const [h, s, l] = fromRgb("hsl", [...this.inSpace(space)]);
    return Object.assign(result, { h, s, l });
  }

  offsetHSL(hue, saturation, lightness) {
    const { h, s, l } = this.getHSL();
    return this.setHSL(h + hue, s + saturation, l + lightness);
  }

  getHex(space = THREE.SRGBColorSpace) {
    return [...this.inSpace(space)].reduce((hex, value) => 256 * hex + Math.round(255 * clamp(value, 0, 1)), 0);
  }
}
