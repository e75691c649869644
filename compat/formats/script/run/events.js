// Turns the state of the mouse and the keyboard in each frame into a browser's events.

// A library sets these. The size is in the units of the events' positions.
let canvasSize;
let afterEvent = ignore;

const kKeyNames = {
  8: "Backspace", 9: "Tab", 13: "Enter", 16: "Shift", 17: "Control", 18: "Alt", 27: "Escape", 32: " ", 37: "ArrowLeft",
  38: "ArrowUp", 39: "ArrowRight", 40: "ArrowDown", 46: "Delete", 186: ";", 187: "=", 188: ",", 189: "-", 190: ".",
  191: "/", 219: "[", 221: "]",
};

const mouse = { at: [0, 0], previous: [0, 0], isDown: false, hasBeenDown: false, click: "0,0", drag: "0,0" };
const keys = { held: [], code: 0, name: "" };

const keyNameOf = (code) => kKeyNames[code] ?? String.fromCharCode(keys.held.includes(16) || code < 65 ? code : code + 32);
const physicalKeyOf = (code) =>
  code === 32 ? "Space" : (kKeyNames[code] ?? (code < 65 ? "Digit" : "Key") + String.fromCharCode(code));

// Converts a position in the image to one on the canvas, which is fitted into the middle of the image.
function onCanvas(x, y) {
  const [imageWidth, imageHeight] = input.size;
  const [width, height] = canvasSize();
  if (width === imageWidth && height === imageHeight) return [x, imageHeight - y];
  const scale = Math.max(width / imageWidth, height / imageHeight);
  return [width / 2 + (x - imageWidth / 2) * scale, height / 2 - (y - imageHeight / 2) * scale];
}

function fire(type, fields) {
  const event = dispatchEvent(type, fields);
  afterEvent(event);
}

function fireMouse(type) {
  const [x, y] = mouse.at;
  const fields = { clientX: x, clientY: y, offsetX: x, offsetY: y, pageX: x, pageY: y, x, y, button: 0, buttons: +mouse.isDown };
  if (type !== "click") dispatchEvent(type.replace("mouse", "pointer"), { ...fields, pointerType: "mouse", isPrimary: true });
  fire(type, fields);
}

function moveMouse(x, y) {
  const at = onCanvas(x, y);
  if (String(at) === String(mouse.at)) return;
  mouse.at = at;
  fireMouse("mousemove");
}

function releaseMouse() {
  mouse.isDown = false;
  fireMouse("mouseup");
  fireMouse("click");
}

// iMouse also tells of a click that began and ended between two frames.
function updateMouse() {
  mouse.previous = mouse.at;
  if (input.isTraced) return void (mouse.at = onCanvas(...input.pointer).map((value) => value * input.hasPointer));
  const [dragX, dragY, clickX, clickY] = input.iMouse;
  const click = [Math.abs(clickX), Math.abs(clickY)];
  if (String(click) !== mouse.click || (clickX > 0 && !mouse.isDown)) {
    if (mouse.isDown) releaseMouse();
    moveMouse(...click);
    Object.assign(mouse, { isDown: true, hasBeenDown: true, click: String(click) });
    fireMouse("mousedown");
  }
  if (mouse.isDown && String([dragX, dragY]) !== mouse.drag) moveMouse(dragX, dragY);
  mouse.drag = String([dragX, dragY]);
  if (mouse.isDown && clickX <= 0) releaseMouse();
  if (input.pointer) moveMouse(...input.pointer);
}

function updateKeys() {
  const before = keys.held;
  keys.held = input.heldKeys;
  const change = (code, type) => {
    Object.assign(keys, { code, name: keyNameOf(code) });
    fire(type, { key: keys.name, keyCode: code, which: code, code: physicalKeyOf(code) });
  };
  for (const code of before) if (!keys.held.includes(code)) change(code, "keyup");
  for (const code of keys.held.filter((each) => !before.includes(each))) {
    change(code, "keydown");
    if (keys.name.length === 1) change(code, "keypress");
  }
}
