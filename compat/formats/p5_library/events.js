// p5.js's variables and functions for the mouse and the keyboard.

const kKeyConstants = {
  BACKSPACE: 8, TAB: 9, ENTER: 13, RETURN: 13, SHIFT: 16, CONTROL: 17, ALT: 18, OPTION: 18, ESCAPE: 27, LEFT_ARROW: 37,
  UP_ARROW: 38, RIGHT_ARROW: 39, DOWN_ARROW: 40, DELETE: 46,
};

const kEventHandlers = {
  mousedown: ["mousePressed", "touchStarted"], mouseup: ["mouseReleased", "touchEnded"], click: ["mouseClicked"],
  mousemove: ["mouseMoved"], drag: ["mouseDragged", "touchMoved"], keydown: ["keyPressed"], keyup: ["keyReleased"],
  keypress: ["keyTyped"], resize: ["windowResized"],
};

canvasSize = () => [canvas.width, canvas.height];

// Calls the first of the event's handlers that the sketch defines.
afterEvent = (event) => {
  const handlers = kEventHandlers[event.type === "mousemove" && mouse.isDown ? "drag" : event.type];
  const name = handlers.find((each) => typeof sketch[each] === "function");
  if (name) sketch[name](event);
};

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
