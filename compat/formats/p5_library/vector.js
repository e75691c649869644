// p5.Vector.

// An operand is a vector, an array or a list of numbers. `missing` stands for the components that it lacks.
function componentsOf(given, missing) {
  const [first] = given;
  const list = first instanceof Vector ? [first.x, first.y, first.z] : Array.isArray(first) ? first : given;
  return [list[0] ?? missing, list[1] ?? missing, list[2] ?? missing];
}

// One number scales every component.
function factorsOf(given) {
  const list = given.flat();
  return list.length === 1 && isNumber(list[0]) ? [list[0], list[0], list[0]] : componentsOf(given, 1);
}

class Vector {
  constructor(x = 0, y = 0, z = 0) { this.set(x, y, z); }

  set(...given) {
    [this.x, this.y, this.z] = componentsOf(given, 0);
    return this;
  }

  combine(operand, operation) {
    this.x = operation(this.x, operand[0]);
    this.y = operation(this.y, operand[1]);
    this.z = operation(this.z, operand[2]);
    return this;
  }

  array() { return [this.x, this.y, this.z]; }
  get values() { return this.array(); }
  copy() { return new Vector(this.x, this.y, this.z); }
  toString() { return `p5.Vector Object : [${this.array().join(", ")}]`; }
  equals(...given) { return componentsOf(given, 0).every((value, i) => value === this.array()[i]); }
  add(...given) { return this.combine(componentsOf(given, 0), (a, b) => a + b); }
  sub(...given) { return this.combine(componentsOf(given, 0), (a, b) => a - b); }
  mult(...given) { return this.combine(factorsOf(given), (a, b) => a * b); }
  div(...given) { return this.combine(factorsOf(given), (a, b) => (b === 0 ? a : a / b)); }
  rem(...given) { return this.combine(factorsOf(given), (a, b) => (b === 0 ? a : a % b)); }
  lerp(...given) { return this.combine(componentsOf(given.slice(0, -1), 0), (a, b) => lerp(a, b, given.at(-1))); }

  dot(...given) {
    const [x, y, z] = componentsOf(given, 0);
    return this.x * x + this.y * y + this.z * z;
  }

  cross({ x, y, z }) { return new Vector(this.y * z - this.z * y, this.z * x - this.x * z, this.x * y - this.y * x); }
  magSq() { return this.dot(this); }
  mag() { return Math.sqrt(this.magSq()); }
  dist(other) { return other.copy().sub(this).mag(); }
  normalize() { return this.div(this.mag()); }
  setMag(length) { return this.normalize().mult(length); }
  limit(length) { return this.mag() > length ? this.setMag(length) : this; }
  heading() { return fromRadians(Math.atan2(this.y, this.x)); }
  rotate(angle) { return this.setHeading(this.heading() + angle); }
  reflect(normal) { return this.sub(Vector.normalize(normal).mult(2 * Vector.normalize(normal).dot(this))); }

  setHeading(angle) {
    const length = this.mag();
    return this.set(length * api.cos(angle), length * api.sin(angle), this.z);
  }

  angleBetween(other) {
    const normal = this.cross(other);
    return fromRadians(Math.atan2(normal.mag(), this.dot(other)) * (normal.z < 0 ? -1 : 1));
  }

  static fromAngle(angle, length = 1) { return new Vector(length * Math.cos(angle), length * Math.sin(angle)); }
  static random2D() { return Vector.fromAngle(Math.random() * 2 * Math.PI); }

  static fromAngles(theta, phi, length = 1) {
    return new Vector(Math.sin(theta) * Math.sin(phi), -Math.cos(theta), Math.sin(theta) * Math.cos(phi)).mult(length);
  }

  static random3D() {
    const around = Vector.random2D();
    const z = 2 * Math.random() - 1;
    return around.mult(Math.sqrt(1 - z * z)).add(0, 0, z);
  }
}

// The static forms leave their operands alone. A last, extra vector receives the result.
for (const [count, names] of [[0, "copy array mag magSq normalize heading"], [2, "lerp"],
  [1, "add sub mult div rem dot cross dist equals setMag limit rotate reflect angleBetween"]]) {
  for (const name of names.split(" ")) {
    Vector[name] = (vector, ...rest) => {
      const result = vector.copy()[name](...rest.slice(0, count));
      return rest[count] instanceof Vector ? rest[count].set(result) : result;
    };
  }
}

api.createVector = (x, y, z) => new Vector(x, y, z);
