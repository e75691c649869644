// Transforms and cameras. A matrix is 16 numbers, column by column, and is never changed in place.

const kIdentity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const kEyeDistance = 800;

const transformed = (m, x, y, z, w) => [
  m[0] * x + m[4] * y + m[8] * z + m[12] * w, m[1] * x + m[5] * y + m[9] * z + m[13] * w,
  m[2] * x + m[6] * y + m[10] * z + m[14] * w, m[3] * x + m[7] * y + m[11] * z + m[15] * w,
];

function product(a, b) {
  if (a === kIdentity || b === kIdentity) return a === kIdentity ? b : a;
  const column = (at) => transformed(a, b[at], b[at + 1], b[at + 2], b[at + 3]);
  return column(0).concat(column(4), column(8), column(12));
}

const placement = (x, y, width, height) => [width, 0, 0, 0, 0, height, 0, 0, 0, 0, 1, 0, x, y, 0, 1];

// This is the inverse transpose of the upper left 3 by 3.
function normalMatrixOf(matrix) {
  const [x, y, z] = [0, 4, 8].map((at) => new Vector(...matrix.slice(at, at + 3)));
  return [y.cross(z), z.cross(x), x.cross(y)].flatMap((column) => column.div(x.dot(y.cross(z))).array());
}

// `target` has a width and a height. A framebuffer is drawn upside down, so that its top row is at v = 0.
class Camera {
  constructor(target, isUpsideDown) {
    Object.assign(this, { target, ySign: isUpsideDown ? 1 : -1 });
    this.camera();
    this.perspective();
  }

  camera(x = 0, y = 0, z = kEyeDistance, centerX = 0, centerY = 0, centerZ = 0, upX = 0, upY = 1, upZ = 0) {
    Object.assign(this, { eyeX: x, eyeY: y, eyeZ: z, centerX, centerY, centerZ, upX, upY, upZ });
    const back = new Vector(x - centerX, y - centerY, z - centerZ).normalize();
    const right = new Vector(upX, upY, upZ).cross(back).normalize();
    const axes = [right, back.cross(right), back];
    const rotation = ["x", "y", "z"].flatMap((name) => [...axes.map((axis) => axis[name]), 0]);
    this.view = [...rotation, ...axes.map((axis) => -axis.dot(x, y, z)), 1];
  }

  lookAt(x, y, z) { this.camera(this.eyeX, this.eyeY, this.eyeZ, x, y, z, this.upX, this.upY, this.upZ); }

  setPosition(x, y, z) {
    const center = new Vector(this.centerX, this.centerY, this.centerZ).add(x - this.eyeX, y - this.eyeY, z - this.eyeZ);
    this.camera(x, y, z, ...center.array(), this.upX, this.upY, this.upZ);
  }

  // The default projection follows the target's size.
  perspective(fieldOfView, aspect, near = kEyeDistance / 10, far = kEyeDistance * 10) {
    this.projection = () => {
      const { width, height } = this.target;
      const zoom = fieldOfView === undefined ? (2 * kEyeDistance) / height : 1 / api.tan(fieldOfView / 2);
      const zoomX = fieldOfView === undefined && !aspect ? (2 * kEyeDistance) / width : zoom / (aspect ?? width / height);
      return [zoomX, 0, 0, 0, 0, this.ySign * zoom, 0, 0, 0, 0, (far + near) / (near - far), -1,
        0, 0, (2 * far * near) / (near - far), 0];
    };
  }

  ortho(left = -this.target.width / 2, right = this.target.width / 2, bottom = -this.target.height / 2,
    top = this.target.height / 2, near = 0, far = Math.max(this.target.width, this.target.height) + kEyeDistance) {
    const [width, height, depth] = [right - left, top - bottom, far - near];
    this.projection = () => [2 / width, 0, 0, 0, 0, (2 * this.ySign) / height, 0, 0, 0, 0, -2 / depth, 0,
      -(right + left) / width, -(top + bottom) / height, -(far + near) / depth, 1];
  }
}

// A 2D surface has its origin at the top left.
function flatCamera(target, isUpsideDown) {
  const ySign = isUpsideDown ? 1 : -1;
  return { view: kIdentity, projection: () => placement(-1, -ySign, 2 / target.width, (2 * ySign) / target.height) };
}

// These become methods of Surface.
const transformMethods = {
  applyMatrix(...given) {
    const numbers = isNumber(given[0]) ? given : [...given[0]];
    const [a, b, c, d, x, y] = numbers;
    const matrix = numbers.length === 16 ? numbers : [a, b, 0, 0, c, d, 0, 0, 0, 0, 1, 0, x, y, 0, 1];
    this.state.model = product(this.state.model, matrix);
  },

  resetMatrix() { this.state.model = kIdentity; },
  translate(...given) { this.applyMatrix(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...componentsOf(given, 0), 1); },

  scale(...given) {
    const [x, y, z] = factorsOf(given);
    this.applyMatrix(x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1);
  },

  rotate(angle, axis = [0, 0, 1]) {
    const { x, y, z } = new Vector().set(axis).normalize();
    const [sine, cosine] = [api.sin(angle), api.cos(angle)];
    const rest = 1 - cosine;
    this.applyMatrix(x * x * rest + cosine, x * y * rest + z * sine, x * z * rest - y * sine, 0,
      x * y * rest - z * sine, y * y * rest + cosine, y * z * rest + x * sine, 0,
      x * z * rest + y * sine, y * z * rest - x * sine, z * z * rest + cosine, 0, 0, 0, 0, 1);
  },

  rotateX(angle) { this.rotate(angle, [1, 0, 0]); },
  rotateY(angle) { this.rotate(angle, [0, 1, 0]); },
  rotateZ(angle) { this.rotate(angle); },
  shearX(angle) { this.applyMatrix(1, 0, api.tan(angle), 1, 0, 0); },
  shearY(angle) { this.applyMatrix(1, api.tan(angle), 0, 1, 0, 0); },
  createCamera() { return (this.state.camera = new Camera(this.state.target, this.state.target !== this)); },
  setCamera(camera) { this.state.camera = camera; },
};

// The camera is copied, so that pop() restores it.
for (const name of ["camera", "perspective", "ortho"]) {
  transformMethods[name] = function (...given) {
    const { target, ySign, view, projection } = this.state.camera;
    this.state.camera = Object.assign(new Camera(target, ySign > 0), { view, projection });
    this.state.camera[name](...given);
  };
}
