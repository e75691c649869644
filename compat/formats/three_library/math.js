// three.js's vectors, matrices and colours. Matrices are stored by columns.

const MathUtils = {
  DEG2RAD: Math.PI / 180,
  RAD2DEG: 180 / Math.PI,
  degToRad: (degrees) => degrees * MathUtils.DEG2RAD,
  radToDeg: (radians) => radians * MathUtils.RAD2DEG,
  clamp,
  lerp: (a, b, t) => (1 - t) * a + t * b,
  inverseLerp: (a, b, value) => (a === b ? 0 : (value - a) / (b - a)),
  damp: (a, b, rate, seconds) => MathUtils.lerp(a, b, 1 - Math.exp(-rate * seconds)),
  mapLinear: (x, a1, a2, b1, b2) => b1 + ((x - a1) * (b2 - b1)) / (a2 - a1),
  euclideanModulo: (n, m) => ((n % m) + m) % m,
  pingpong: (x, length = 1) => length - Math.abs(MathUtils.euclideanModulo(x, 2 * length) - length),
  smoothstep(x, low, high) {
    const t = clamp((x - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
  },
  randFloat: (low, high) => low + Math.random() * (high - low),
  randInt: (low, high) => low + Math.floor(Math.random() * (high - low + 1)),
  randFloatSpread: (range) => range * (0.5 - Math.random()),
};

// A subclass names its components in `axes`.
class Tuple {
  map(change) {
    this.axes.forEach((axis, index) => (this[axis] = change(this[axis], axis, index)));
    return this;
  }

  fromArray(array, offset = 0) { return this.map((_, axis, index) => array[offset + index]); }
  toArray(array = [], offset = 0) { this.axes.forEach((axis, index) => (array[offset + index] = this[axis])); return array; }
  [Symbol.iterator]() { return this.toArray().values(); }
  set(...values) { return this.map((old, axis, index) => values[index] ?? old); }
  setScalar(value) { return this.map(() => value); }
  copy(other) { return this.map((old, axis) => other[axis] ?? 1); }
  clone() { return new this.constructor().copy(this); }
  equals(other) { return this.axes.every((axis) => this[axis] === other[axis]); }
  add(other) { return this.map((old, axis) => old + other[axis]); }
  sub(other) { return this.map((old, axis) => old - other[axis]); }
  multiply(other) { return this.map((old, axis) => old * other[axis]); }
  addScalar(value) { return this.map((old) => old + value); }
  multiplyScalar(value) { return this.map((old) => old * value); }
  lerp(other, t) { return this.map((old, axis) => old + (other[axis] - old) * t); }
}

class Vector extends Tuple {
  setX(x) { return Object.assign(this, { x }); }
  setY(y) { return Object.assign(this, { y }); }
  setZ(z) { return Object.assign(this, { z }); }
  setW(w) { return Object.assign(this, { w }); }
  getComponent(index) { return this[this.axes[index]]; }
  setComponent(index, value) { return Object.assign(this, { [this.axes[index]]: value }); }
  addVectors(a, b) { return this.map((_, axis) => a[axis] + b[axis]); }
  subVectors(a, b) { return this.map((_, axis) => a[axis] - b[axis]); }
  lerpVectors(a, b, t) { return this.map((_, axis) => a[axis] + (b[axis] - a[axis]) * t); }
  addScaledVector(other, scale) { return this.map((old, axis) => old + other[axis] * scale); }
  subScalar(value) { return this.addScalar(-value); }
  divide(other) { return this.map((old, axis) => old / other[axis]); }
  divideScalar(value) { return this.multiplyScalar(1 / value); }
  negate() { return this.multiplyScalar(-1); }
  min(other) { return this.map((old, axis) => Math.min(old, other[axis])); }
  max(other) { return this.map((old, axis) => Math.max(old, other[axis])); }
  clamp(low, high) { return this.min(high).max(low); }
  clampScalar(low, high) { return this.map((old) => clamp(old, low, high)); }
  floor() { return this.map((old) => Math.floor(old)); }
  ceil() { return this.map((old) => Math.ceil(old)); }
  round() { return this.map((old) => Math.round(old)); }
  random() { return this.map(() => Math.random()); }
  dot(other) { return this.axes.reduce((sum, axis) => sum + this[axis] * other[axis], 0); }
  lengthSq() { return this.dot(this); }
  length() { return Math.sqrt(this.lengthSq()); }
  normalize() { return this.divideScalar(this.length() || 1); }
  setLength(length) { return this.normalize().multiplyScalar(length); }
  distanceTo(other) { return this.clone().sub(other).length(); }
}

class Vector2 extends Vector {
  constructor(x = 0, y = 0) { Object.assign(super(), { x, y }); }
  get axes() { return ["x", "y"]; }
  get width() { return this.x; }
  set width(value) { this.x = value; }
  get height() { return this.y; }
  set height(value) { this.y = value; }
  angle() { return Math.atan2(-this.y, -this.x) + Math.PI; }
}

class Vector3 extends Vector {
  constructor(x = 0, y = 0, z = 0) { Object.assign(super(), { x, y, z }); }
  get axes() { return ["x", "y", "z"]; }
  cross(other) { return this.crossVectors(this, other); }
  crossVectors(a, b) { return this.set(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x); }
  setFromMatrixPosition(matrix) { return this.fromArray(matrix.elements, 12); }
  setFromMatrixColumn(matrix, column) { return this.fromArray(matrix.elements, 4 * column); }
  applyMatrix3(matrix) { return this.fromArray(matrix.times([...this])); }
  applyMatrix4(matrix) {
    const [x, y, z, w] = matrix.times([...this, 1]);
    return this.set(x, y, z).divideScalar(w);
  }
  transformDirection(matrix) { return this.fromArray(matrix.times([...this, 0])).normalize(); }
  applyQuaternion(quaternion) { return this.applyMatrix4(new Matrix4().makeRotationFromQuaternion(quaternion)); }
  applyEuler(euler) { return this.applyQuaternion(new Quaternion().setFromEuler(euler)); }
  applyAxisAngle(axis, angle) { return this.applyQuaternion(new Quaternion().setFromAxisAngle(axis, angle)); }
}

class Vector4 extends Vector {
  constructor(x = 0, y = 0, z = 0, w = 1) { Object.assign(super(), { x, y, z, w }); }
  get axes() { return ["x", "y", "z", "w"]; }
}

const AXES = { X: new Vector3(1, 0, 0), Y: new Vector3(0, 1, 0), Z: new Vector3(0, 0, 1) };

class Euler extends Tuple {
  constructor(x = 0, y = 0, z = 0, order = "XYZ") { Object.assign(super(), { x, y, z, order }); }
  get axes() { return ["x", "y", "z", "order"]; }

  setFromQuaternion(quaternion) {
    const { elements } = new Matrix4().makeRotationFromQuaternion(quaternion);
    const at = (row, column) => elements[4 * column + row];
    const [i, j, k] = [...this.order].map((letter) => "XYZ".indexOf(letter));
    const sign = (i + 1) % 3 === j ? 1 : -1;
    const isLocked = Math.abs(at(i, k)) >= 0.9999999;
    const angles = [];
    angles[i] = isLocked ? Math.atan2(sign * at(k, j), at(j, j)) : Math.atan2(-sign * at(j, k), at(k, k));
    angles[j] = Math.asin(clamp(sign * at(i, k), -1, 1));
    angles[k] = isLocked ? 0 : Math.atan2(-sign * at(i, j), at(i, i));
    return this.set(...angles);
  }
}

class Quaternion extends Vector4 {
  identity() { return this.set(0, 0, 0, 1); }
  invert() { return this.set(-this.x, -this.y, -this.z); }
  setFromAxisAngle(axis, angle) { return this.set(...axis.clone().multiplyScalar(Math.sin(angle / 2)), Math.cos(angle / 2)); }
  multiply(other) { return this.multiplyQuaternions(this, other); }
  premultiply(other) { return this.multiplyQuaternions(other, this); }

  multiplyQuaternions(a, b) {
    const vector = new Vector3().crossVectors(a, b).addScaledVector(a, b.w).addScaledVector(b, a.w);
    return this.set(...vector, a.w * b.w - new Vector3().copy(a).dot(b));
  }

  setFromEuler(euler) {
    const turn = (letter) => new Quaternion().setFromAxisAngle(AXES[letter], euler[letter.toLowerCase()]);
    return this.copy([...euler.order].map(turn).reduce((product, next) => product.multiply(next)));
  }

  // Each row of `products` is a multiple of the result. The one with the largest diagonal is the most precise.
  setFromRotationMatrix({ elements: [xx, yx, zx, , xy, yy, zy, , xz, yz, zz] }) {
    const products = [
      [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz], [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
      [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy], [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz]];
    const diagonal = products.map((row, index) => row[index]);
    return this.fromArray(products[diagonal.indexOf(Math.max(...diagonal))]).normalize();
  }
}

// A subclass has a `side`.
class Matrix {
  constructor(...rows) { rows.length > 0 ? this.set(...rows) : this.identity(); }
  at(row, column) { return this.elements[this.side * column + row]; }

  fill(valueAt) {
    const elements = [];
    for (let column = 0; column < this.side; column++) {
      for (let row = 0; row < this.side; row++) elements.push(valueAt(row, column));
    }
    return Object.assign(this, { elements });
  }

  times(vector) { return vector.map((_, row) => vector.reduce((sum, value, column) => sum + this.at(row, column) * value, 0)); }
  set(...rows) { return this.fill((row, column) => rows[this.side * row + column]); }
  identity() { return this.fill((row, column) => +(row === column)); }
  copy(other) { return this.fill((row, column) => other.at(row, column)); }
  clone() { return new this.constructor().copy(this); }
  fromArray(array, offset = 0) { return this.fill((row, column) => array[offset + this.side * column + row]); }
  toArray() { return [...this.elements]; }
  transpose() { return this.set(...this.elements); }
  multiply(other) { return this.multiplyMatrices(this, other); }
  premultiply(other) { return this.multiplyMatrices(other, this); }
  getInverse(other) { return this.copy(other).invert(); }

  multiplyMatrices(a, b) {
    const { side } = this;
    return this.fill((row, column) => {
      let sum = 0;
      for (let k = 0; k < side; k++) sum += a.elements[side * k + row] * b.elements[side * column + k];
      return sum;
    });
  }

  // This is Gauss-Jordan elimination. A singular matrix becomes zero.
  invert() {
    const { side } = this;
    const indices = [0, 1, 2, 3].slice(0, side);
    const rows = indices.map((row) => [...indices.map((column) => this.at(row, column)), ...indices.map((column) => +(row === column))]);
    for (const step of indices) {
      const best = indices.slice(step).reduce((a, b) => (Math.abs(rows[b][step]) > Math.abs(rows[a][step]) ? b : a));
      if (rows[best][step] === 0) return this.fill(() => 0);
      const pivot = rows[best].map((value) => value / rows[best][step]);
      rows[best] = rows[step];
      for (const row of indices) rows[row] = row === step ? pivot : rows[row].map((value, i) => value - rows[row][step] * pivot[i]);
    }
    return this.fill((row, column) => rows[row][side + column]);
  }
}

class Matrix3 extends Matrix {
  get side() { return 3; }
  setFromMatrix4(matrix) { return this.copy(matrix); }
  getNormalMatrix(matrix) { return this.copy(matrix).invert().transpose(); }

  determinant() {
    const [a, b, c] = [0, 3, 6].map((offset) => new Vector3().fromArray(this.elements, offset));
    return a.cross(b).dot(c);
  }
}

class Matrix4 extends Matrix {
  get side() { return 4; }
  makeTranslation(...place) { return this.identity().setPosition(...place); }
  makeScale(x, y, z) { return this.set(x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1); }
  makeRotationAxis(axis, angle) { return this.makeRotationFromQuaternion(new Quaternion().setFromAxisAngle(axis, angle)); }
  makeRotationX(angle) { return this.makeRotationAxis(AXES.X, angle); }
  makeRotationY(angle) { return this.makeRotationAxis(AXES.Y, angle); }
  makeRotationZ(angle) { return this.makeRotationAxis(AXES.Z, angle); }
  makeRotationFromEuler(euler) { return this.makeRotationFromQuaternion(new Quaternion().setFromEuler(euler)); }
  makeBasis(x, y, z) { return this.fromArray([...x, 0, ...y, 0, ...z, 0, 0, 0, 0, 1]); }
  compose(position, quaternion, scale) { return this.makeRotationFromQuaternion(quaternion).scale(scale).setPosition(position); }
  scale({ x, y, z }) { return this.fill((row, column) => this.at(row, column) * [x, y, z, 1][column]); }

  setPosition(x, y, z) {
    this.elements.splice(12, 3, ...(x instanceof Vector ? [x.x, x.y, x.z] : [x, y, z]));
    return this;
  }

  makeRotationFromQuaternion({ x, y, z, w }) {
    return this.set(1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y), 0,
      2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x), 0,
      2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y), 0, 0, 0, 0, 1);
  }

  lookAt(eye, target, up) {
    const back = new Vector3().subVectors(eye, target);
    if (back.lengthSq() === 0) back.z = 1;
    if (up.clone().cross(back.normalize()).lengthSq() === 0) back[Math.abs(up.z) === 1 ? "x" : "z"] += 0.0001;
    const right = up.clone().cross(back.normalize()).normalize();
    return this.makeBasis(right, back.clone().cross(right), back);
  }

  makePerspective(left, right, top, bottom, near, far) {
    const [width, height, depth] = [right - left, top - bottom, far - near];
    return this.set((2 * near) / width, 0, (right + left) / width, 0, 0, (2 * near) / height, (top + bottom) / height, 0,
      0, 0, -(far + near) / depth, (-2 * far * near) / depth, 0, 0, -1, 0);
  }

  makeOrthographic(left, right, top, bottom, near, far) {
    const [width, height, depth] = [right - left, top - bottom, far - near];
    return this.set(2 / width, 0, 0, -(right + left) / width, 0, 2 / height, 0, -(top + bottom) / height,
      0, 0, -2 / depth, -(far + near) / depth, 0, 0, 0, 1);
  }
}
