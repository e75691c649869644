// The page around the canvas. Sliders, checkboxes and colour pickers become our controls.

class DomElement {
  elt = new PageElement();

  get canvas() { return this.elt; }
}

// Layout changes nothing in the image.
for (const name of `position size style parent child id class addClass removeClass attribute removeAttribute html hide show
    center remove draggable drop mouseOver mouseOut mouseWheel touchStarted touchEnded`.split(/\s+/)) {
  DomElement.prototype[name] = function () { return this; };
}

// Only the canvas gets events, so that a button is never pressed by a click on the image.
for (const [name, type] of [["mousePressed", "mousedown"], ["mouseReleased", "mouseup"], ["mouseClicked", "click"],
  ["mouseMoved", "mousemove"]]) {
  DomElement.prototype[name] = function (listener) {
    if (this.layer?.index === 0) this.elt.addEventListener(type, listener);
    return this;
  };
}

class Widget extends DomElement {
  input() { return this; }
  changed() { return this; }
}

const controls = [];

class Control extends Widget {
  listeners = [];

  // `description` has `initial`, a list of numbers, and the fields of UniformHint.
  constructor(description) {
    super();
    Object.assign(this, { name: host.addControl(description), numbers: description.initial });
    this.chosen = String(this.numbers);
    this.update();
    controls.push(this);
  }

  // The script may set the value too, and it holds until the user changes the control.
  update() {
    const numbers = input.controls[this.name];
    if (!numbers || String(numbers) === this.chosen) return;
    Object.assign(this, { numbers, chosen: String(numbers) });
    for (const listener of this.listeners) listener.call(this, { target: this.elt });
  }

  input(listener) { return this.listeners.push(listener), this; }
  changed(listener) { return this.input(listener); }

  value(number) {
    if (number === undefined) return this.numbers[0];
    this.numbers = [number];
    return this;
  }
}

class Checkbox extends Control {
  checked(isChecked) { return isChecked === undefined ? this.value() !== 0 : this.value(isChecked ? 1 : 0); }
}

class ColorPicker extends Control {
  color() { return canvas.color(this.value()); }

  value() {
    return "#" + this.numbers.slice(0, 3).map((value) => api.hex(Math.round(255 * clamp(value, 0, 1)), 2)).join("");
  }
}

// A menu stays at the option that the script selects.
class Menu extends Widget {
  option(name, value = name) { return (this.choice ??= value), this; }
  selected(value) { return value === undefined ? this.choice : ((this.choice = value), this); }
  value(value) { return this.selected(value); }
}

Object.assign(api, {
  // As in a browser, the value starts at 50, and is moved to the nearest step within the range.
  createSlider(lowest, highest, value = 50, step = 1) {
    const stepped = step > 0 ? lowest + Math.round((value - lowest) / step) * step : value;
    const initial = Number(clamp(stepped, lowest, highest).toPrecision(12));
    return new Control({ initial: [initial], lowest, highest, step });
  },
  createCheckbox: (label = "", isChecked = false) =>
    new Checkbox({ initial: [isChecked ? 1 : 0], lowest: 0, highest: 1, step: 1, label: String(label) }),
  createColorPicker: (color = "black") => new ColorPicker({ initial: canvas.color(color)._array.slice(0, 3), isColor: true }),
  createInput: (text = "") => (unsupported("createInput()"), new Menu().selected(text)),
  createButton: () => (unsupported("createButton()"), new Widget()),
  createSelect: () => (unsupported("createSelect()"), new Menu()),
  createRadio: () => (unsupported("createRadio()"), new Menu()),
});
for (const name of ["createP", "createDiv", "createSpan", "createA", "createElement", "select"]) api[name] = () => new Widget();
