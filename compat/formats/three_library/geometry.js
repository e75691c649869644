// Geometries, and the triangles that they stand for.

class BufferAttribute {
  version = 0;
  constructor(array, itemSize) { Object.assign(this, { array, itemSize }); }
  get count() { return this.array.length / this.itemSize; }
  set needsUpdate(isSet) { this.version += +isSet; }
  setUsage() { return this; }
  getComponent(index, part) { return part < this.itemSize ? this.array[index * this.itemSize + part] : 0; }
  getX(index) { return this.getComponent(index, 0); }
  getY(index) { return this.getComponent(index, 1); }
  getZ(index) { return this.getComponent(index, 2); }
  setX(index, x) { return this.setXYZ(index, x); }
  setY(index, y) { return this.setXYZ(index, undefined, y); }
  setZ(index, z) { return this.setXYZ(index, undefined, undefined, z); }
  setXY(index, x, y) { return this.setXYZ(index, x, y); }

  setXYZ(index, ...values) {
    values.forEach((value, part) => value === undefined || (this.array[index * this.itemSize + part] = value));
    return this;
  }
}

const attributeOf = (Type) => class extends BufferAttribute {
  constructor(array, itemSize) { super(new Type(array), itemSize); }
};
const Float32BufferAttribute = attributeOf(Float32Array);

class BufferGeometry {
  attributes = {};
  index = null;
  setAttribute(name, attribute) { this.attributes[name] = attribute; return this; }
  addAttribute(name, attribute) { return this.setAttribute(name, attribute); }
  getAttribute(name) { return this.attributes[name]; }
  deleteAttribute(name) { delete this.attributes[name]; return this; }
  setIndex(index) { return Object.assign(this, { index: Array.isArray(index) ? new BufferAttribute(index, 1) : index }); }
  translate(x, y, z) { return this.applyMatrix4(new Matrix4().makeTranslation(x, y, z)); }
  scale(x, y, z) { return this.applyMatrix4(new Matrix4().makeScale(x, y, z)); }
  rotateX(angle) { return this.applyMatrix4(new Matrix4().makeRotationX(angle)); }
  rotateY(angle) { return this.applyMatrix4(new Matrix4().makeRotationY(angle)); }
  rotateZ(angle) { return this.applyMatrix4(new Matrix4().makeRotationZ(angle)); }
  computeBoundingSphere() {}
  dispose() {}

  applyMatrix4(matrix) {
    const normalMatrix = new Matrix3().getNormalMatrix(matrix);
    const transform = (attribute, change) => {
      for (let i = 0; i < (attribute?.count ?? 0); i++) attribute.setXYZ(i, ...change(new Vector3().fromArray(attribute.array, 3 * i)));
      if (attribute) attribute.needsUpdate = true;
    };
    transform(this.attributes.position, (position) => position.applyMatrix4(matrix));
    transform(this.attributes.normal, (normal) => normal.applyMatrix3(normalMatrix).normalize());
    return this;
  }
}

// Fills a geometry with grids of quads. `vertexAt(s, t)` returns a position and a normal, where t = 0 is the top row.
function fillWithGrids(geometry, grids) {
  const [position, normal, uv, index] = [[], [], [], []];
  for (const { columns, rows, vertexAt, isSplitAtTopLeft } of grids) {
    const [across, down, first] = [Math.floor(columns), Math.floor(rows), uv.length / 2];
    for (let row = 0; row <= down; row++) {
      for (let column = 0; column <= across; column++) {
        const vertex = vertexAt(column / across, row / down);
        position.push(...vertex.position);
        normal.push(...vertex.normal);
        uv.push(column / across + (vertex.shift ?? 0), 1 - row / down);
        const [top, bottom] = [row, row + 1].map((each) => first + each * (across + 1) + column);
        if (row === down || column === across) continue;
        index.push(...(isSplitAtTopLeft ? [top + 1, top, bottom + 1, top, bottom, bottom + 1] : [top, bottom, top + 1, bottom, bottom + 1, top + 1]));
      }
    }
  }
  geometry.setIndex(index).setAttribute("position", new Float32BufferAttribute(position, 3));
  geometry.setAttribute("normal", new Float32BufferAttribute(normal, 3)).setAttribute("uv", new Float32BufferAttribute(uv, 2));
}

class PlaneGeometry extends BufferGeometry {
  constructor(width = 1, height = 1, widthSegments = 1, heightSegments = 1) {
    super();
    this.parameters = { width, height, widthSegments, heightSegments };
    const vertexAt = (s, t) => ({ position: [(s - 0.5) * width, (0.5 - t) * height, 0], normal: [0, 0, 1] });
    fillWithGrids(this, [{ columns: widthSegments, rows: heightSegments, vertexAt }]);
  }
}

const FULL_SCREEN_PLANE = new PlaneGeometry(2, 2);

class BoxGeometry extends BufferGeometry {
  constructor(width = 1, height = 1, depth = 1, widthSegments = 1, heightSegments = 1, depthSegments = 1) {
    super();
    this.parameters = { width, height, depth, widthSegments, heightSegments, depthSegments };
    const [size, segments] = [new Vector3(width, height, depth), new Vector3(widthSegments, heightSegments, depthSegments)];
    const faceOf = (axis, sign) => {
      const normal = axis.clone().multiplyScalar(sign);
      const up = axis === AXES.Y ? new Vector3(0, 0, -sign) : AXES.Y;
      const right = up.clone().cross(normal);
      const placeAt = (s, t) => normal.clone().multiplyScalar(0.5).addScaledVector(right, s - 0.5).addScaledVector(up, 0.5 - t);
      const vertexAt = (s, t) => ({ position: placeAt(s, t).multiply(size), normal });
      return { columns: Math.abs(right.dot(segments)), rows: Math.abs(up.dot(segments)), vertexAt };
    };
    fillWithGrids(this, Object.values(AXES).flatMap((axis) => [faceOf(axis, 1), faceOf(axis, -1)]));
  }
}

class SphereGeometry extends BufferGeometry {
  constructor(radius = 1, widthSegments = revision < 130 ? 8 : 32, heightSegments = revision < 130 ? 6 : 16,
    phiStart = 0, phiLength = 2 * Math.PI, thetaStart = 0, thetaLength = Math.PI) {
    super();
    this.parameters = { radius, widthSegments, heightSegments };
    const [columns, rows] = [Math.max(3, widthSegments), Math.max(2, heightSegments)];
    const vertexAt = (s, t) => {
      const [phi, theta] = [phiStart + s * phiLength, thetaStart + t * thetaLength];
      const normal = new Vector3(-Math.cos(phi) * Math.sin(theta), Math.cos(theta), Math.sin(phi) * Math.sin(theta));
      // At a pole, u is that of the middle of the triangle.
      const shift = (theta === 0 ? 0.5 : theta >= Math.PI ? -0.5 : 0) / columns;
      return { position: normal.clone().multiplyScalar(radius), normal, shift };
    };
    fillWithGrids(this, [{ columns, rows, vertexAt, isSplitAtTopLeft: true }]);
  }
}

// Returns a position, a uv and a normal for each corner of each triangle.
function trianglesOf({ attributes: { position, uv, normal }, index }) {
  const count = (index ?? position)?.count ?? 0;
  const triangles = [];
  for (let corner = 0; corner < count - (count % 3); corner++) {
    const vertex = index ? index.array[corner] : corner;
    for (const [attribute, parts] of [[position, 3], [uv, 2], [normal, 3]]) {
      for (let part = 0; part < parts; part++) triangles.push(attribute?.getComponent(vertex, part) ?? 0);
    }
  }
  return triangles;
}
