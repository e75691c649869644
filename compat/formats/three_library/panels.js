// The panels of dat.GUI and lil-gui, whose sliders, checkboxes and colours become our controls.

const controllers = [];

class Controller {
  #listeners = [];
  #control;

  constructor(object, property, hint) {
    Object.assign(this, { object, property, hint });
    if (isLoading) controllers.push(this);
  }

  min(lowest) { return this.#describe({ lowest }); }
  max(highest) { return this.#describe({ highest }); }
  step(step) { return this.#describe({ step }); }
  name(label) { return this.#describe({ label: String(label) }); }
  onChange(listener) { return this.#listeners.push(listener), this; }
  onFinishChange(listener) { return this.onChange(listener); }
  getValue() { return this.object[this.property]; }
  #describe(hint) { return Object.assign(this.hint, hint), this; }

  setValue(value) {
    this.getValue() instanceof Color ? this.getValue().set(value) : (this.object[this.property] = value);
    for (const listener of this.#listeners) listener.call(this, this.getValue());
    return this;
  }

  // The script may set the value too, and it holds until the user changes the control.
  update() {
    const value = this.getValue();
    const { isColor, label } = this.hint;
    if (!this.#control) {
      if (!(isColor ? ["string", "number"].includes(typeof value) || value instanceof Color : ["number", "boolean"].includes(typeof value))) return;
      const initial = !isColor ? [Number(value)] : value instanceof Color ? [...value] : [...new Color(value).inSpace(THREE.SRGBColorSpace)];
      const range = typeof value === "boolean" ? { lowest: 0, highest: 1, step: 1 } : {};
      const name = (this.property === "value" ? (label ?? "") : String(this.property)).replace(/\W/g, "");
      this.#control = { name: host.addControl({ initial, name, ...range, ...this.hint }), chosen: String(initial) };
    }
    const numbers = input.controls[this.#control.name];
    if (!numbers || String(numbers) === this.#control.chosen) return;
    this.#control.chosen = String(numbers);
    if (!isColor) return void this.setValue(typeof value === "boolean" ? numbers[0] !== 0 : numbers[0]);
    const color = new Color(...numbers);
    const hex = color.getHex(THREE.NoColorSpace);
    this.setValue(value instanceof Color ? color : typeof value === "number" ? hex : color.getStyle(THREE.NoColorSpace));
  }
}

class GUI {
  static GUI = GUI;
  domElement = new PageElement();
  addFolder() { return new GUI(); }
  addColor(object, property) { return new Controller(object, property, { isColor: true }); }

  // A menu or a button keeps its initial state.
  add(object, property, lowest, highest, step) {
    const isMenu = typeof lowest === "object";
    return new Controller(isMenu ? { [property]: undefined } : object, property, isMenu ? {} : { lowest, highest, step });
  }
}

for (const name of "open close hide show title listen disable enable decimals options updateDisplay remember destroy".split(" ")) {
  GUI.prototype[name] = Controller.prototype[name] = function () { return this; };
}
GUI.prototype.onChange = GUI.prototype.onFinishChange = function () { return this; };

// This counter of frames is no part of the image.
function Stats() {
  return inert;
}
