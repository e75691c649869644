// Turns the state of the mouse and the keyboard in each frame into p5.js's variables and events.

const kKeyNames = {
  8: "Backspace", 9: "Tab", 13: "Enter", 16: "Shift", 17: "Control", 18: "Alt", 27: "Escape", 32: " ", 37: "ArrowLeft",
  38: "ArrowUp", 39: "ArrowRight", 40: "ArrowDown", 46: "Delete", 186: ";", 187: "=", 188: ",", 189: "-", 190: ".",
  191: "/", 219: "[", 221: "]",
};
const kKeyConstants = {
  BACKSPACE: 8, TAB: 9, ENTER: 13, RETURN: 13, SHIFT: 16, CONTROL: 17, ALT: 18, OPTION: 18, ESCAPE: 27, LEFT_ARROW: 37,
  UP_ARROW: 38, RIGHT_ARROW: 39, DOWN_ARROW: 40, DELETE: 46,
};

const mouse = { at: [0, 0], previous: [0, 0], isDown: false, hasBeenDown: false, click: "0,0", drag: "0,0" };
const keys = { held: [], code: 0, name: "" };

const keyNameOf = (code) => kKeyNames[code] ?? String.fromCharCode(keys.held.includes(16) || code < 65 ? code : code + 32);
const physicalKeyOf = (code) =>
  code === 32 ? "Space" : (kKeyNames[code] ?? (code < 65 ? "Digit" : "Key") + String.fromCharCode(code));

// Converts a position in the image to one on the canvas, which is fitted into the middle of the image.
function onCanvas(x, y) {
  const [imageWidth, imageHeight] = input.size;
  if (canvas.width === imageWidth && canvas.height === imageHeight) return [x, imageHeight - y];
  const scale = Math.max(canvas.width / imageWidth, canvas.height / imageHeight);
  return [canvas.width / 2 + (x - imageWidth / 2) * scale, canvas.height / 2 - (y - imageHeight / 2) * scale];
}

// Calls the first of the sketch's `handlers` that it defines.
function fire(type, fields, ...handlers) {
  const event = dispatchEvent(type, fields);
  const name = handlers.find((each) => typeof sketch[each] === "function");
  if (name) sketch[name](event);
}

function fireMouse(type, ...handlers) {
  const [x, y] = mouse.at;
  fire(type, { clientX: x, clientY: y, offsetX: x, offsetY: y, pageX: x, pageY: y, x, y }, ...handlers);
}

function moveMouse(x, y) {
  const at = onCanvas(x, y);
  if (String(at) === String(mouse.at)) return;
  mouse.at = at;
  if (mouse.isDown) fireMouse("mousemove", "mouseDragged", "touchMoved");
  else fireMouse("mousemove", "mouseMoved");
}

function releaseMouse() {
  mouse.isDown = false;
  fireMouse("mouseup", "mouseReleased", "touchEnded");
  fireMouse("click", "mouseClicked");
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
    fireMouse("mousedown", "mousePressed", "touchStarted");
  }
  if (mouse.isDown && String([dragX, dragY]) !== mouse.drag) moveMouse(dragX, dragY);
  mouse.drag = String([dragX, dragY]);
  if (mouse.isDown && clickX <= 0) releaseMouse();
  if (input.pointer) moveMouse(...input.pointer);
}

function updateKeys() {
  const before = keys.held;
  keys.held = input.heldKeys;
  const change = (code, type, handler) => {
    Object.assign(keys, { code, name: keyNameOf(code) });
    fire(type, { key: keys.name, keyCode: code, which: code, code: physicalKeyOf(code) }, handler);
  };
  for (const code of before) if (!keys.held.includes(code)) change(code, "keyup", "keyReleased");
  for (const code of keys.held.filter((each) => !before.includes(each))) {
    change(code, "keydown", "keyPressed");
    if (keys.name.length === 1) change(code, "keypress", "keyTyped");
  }
}

const isMouseDown = () => (input.isTraced ? input.isPressed.decide() : mouse.isDown);

// Each of these becomes a global variable.
const variables = {
  mouseIsPressed: isMouseDown,
  mouseButton: () => (isVersion2() ? { left: isMouseDown(), right: false, center: false } : mouse.hasBeenDown ? "left" : 0),
  touches: () => [],
  keyIsPressed: () => keys.held.length > 0,
  key: () => keys.name,
  keyCode: () => keys.code,
  code: () => physicalKeyOf(keys.code),
};
for (const [index, axis] of ["X", "Y"].entries()) {
  variables["mouse" + axis] = variables["winMouse" + axis] = () => mouse.at[index];
  variables["pmouse" + axis] = variables["pwinMouse" + axis] = () => mouse.previous[index];
  variables["moved" + axis] = () => mouse.at[index] - mouse.previous[index];
}
for (const [name, code] of Object.entries(kKeyConstants)) variables[name] = () => (isVersion2() ? kKeyNames[code] : code);

api.keyIsDown = (key) => keys.held.some((code) => [code, keyNameOf(code), physicalKeyOf(code)].includes(key));
