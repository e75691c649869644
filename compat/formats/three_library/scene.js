// The scene graph, cameras, materials and clocks.

class Object3D {
  #rotation = new Euler();
  #quaternion = new Quaternion();
  #agreed = { rotation: new Euler(), quaternion: new Quaternion() };
  name = "";
  parent = null;
  children = [];
  position = new Vector3();
  scale = new Vector3(1, 1, 1);
  up = new Vector3(0, 1, 0);
  matrix = new Matrix4();
  matrixWorld = new Matrix4();
  matrixAutoUpdate = true;
  visible = true;
  renderOrder = 0;
  userData = {};

  get layers() { return unsupported("layers"); }
  get rotation() { return this.#reconcile().#rotation; }
  get quaternion() { return this.#reconcile().#quaternion; }

  // The two describe one orientation, so the one that has changed decides.
  #reconcile() {
    const { rotation, quaternion } = this.#agreed;
    if (!rotation.equals(this.#rotation)) this.#quaternion.setFromEuler(this.#rotation);
    else if (!quaternion.equals(this.#quaternion)) this.#rotation.setFromQuaternion(this.#quaternion);
    rotation.copy(this.#rotation);
    quaternion.copy(this.#quaternion);
    return this;
  }

  add(...objects) {
    for (const object of objects.filter((each) => each instanceof Object3D)) {
      object.removeFromParent().parent = this;
      this.children.push(object);
    }
    return this;
  }

  remove(...objects) {
    this.children = this.children.filter((child) => !objects.includes(child));
    return this;
  }

  removeFromParent() { this.parent?.remove(this); return Object.assign(this, { parent: null }); }
  clear() { return this.remove(...this.children); }
  traverse(visit) { visit(this); this.children.forEach((child) => child.traverse(visit)); }
  traverseVisible(visit) { if (this.visible) visit(this), this.children.forEach((child) => child.traverseVisible(visit)); }
  rotateOnAxis(axis, angle) { this.quaternion.multiply(new Quaternion().setFromAxisAngle(axis, angle)); return this; }
  rotateX(angle) { return this.rotateOnAxis(AXES.X, angle); }
  rotateY(angle) { return this.rotateOnAxis(AXES.Y, angle); }
  rotateZ(angle) { return this.rotateOnAxis(AXES.Z, angle); }
  translateOnAxis(axis, distance) { this.position.addScaledVector(axis.clone().applyQuaternion(this.quaternion), distance); return this; }
  translateX(distance) { return this.translateOnAxis(AXES.X, distance); }
  translateY(distance) { return this.translateOnAxis(AXES.Y, distance); }
  translateZ(distance) { return this.translateOnAxis(AXES.Z, distance); }
  getWorldPosition(result) { return result.setFromMatrixPosition(this.updateWorldMatrix()); }
  getWorldDirection(result) { return result.set(0, 0, this instanceof Camera ? -1 : 1).transformDirection(this.updateWorldMatrix()); }
  updateMatrix() { this.matrix.compose(this.position, this.quaternion, this.scale); }
  updateMatrixWorld() { this.traverse((object) => object.updateWorldMatrix()); }
  onBeforeRender() {}

  updateWorldMatrix() {
    if (this.matrixAutoUpdate) this.updateMatrix();
    this.matrixWorld.copy(this.matrix);
    return this.parent ? this.matrixWorld.premultiply(this.parent.updateWorldMatrix()) : this.matrixWorld;
  }

  lookAt(x, y, z) {
    const target = x instanceof Vector ? x.clone() : new Vector3(x, y, z);
    if (this.parent) target.applyMatrix4(this.parent.updateWorldMatrix().clone().invert());
    const ends = this instanceof Camera ? [this.position, target] : [target, this.position];
    this.quaternion.setFromRotationMatrix(new Matrix4().lookAt(...ends, this.up));
  }
}

class Group extends Object3D {}

class Scene extends Object3D {
  background = null;
  overrideMaterial = null;
}

// These are the meshes that the script has made before its first frame.
const meshes = [];

class Mesh extends Object3D {
  isMesh = true;

  constructor(geometry = new BufferGeometry(), material = new MeshBasicMaterial()) {
    Object.assign(super(), { geometry, material });
    if (isLoading) meshes.push(this);
  }
}

class Camera extends Object3D {
  projectionMatrix = new Matrix4();
  projectionMatrixInverse = new Matrix4();
  matrixWorldInverse = new Matrix4();
  zoom = 1;
  setViewOffset() { unsupported("setViewOffset()"); }

  updateWorldMatrix() {
    this.matrixWorldInverse.copy(super.updateWorldMatrix()).invert();
    return this.matrixWorld;
  }
}

class OrthographicCamera extends Camera {
  isOrthographicCamera = true;

  constructor(left = -1, right = 1, top = 1, bottom = -1, near = 0.1, far = 2000) {
    Object.assign(super(), { left, right, top, bottom, near, far }).updateProjectionMatrix();
  }

  updateProjectionMatrix() {
    const zoomed = (a, b) => [a, b].map((edge) => MathUtils.lerp((a + b) / 2, edge, 1 / this.zoom));
    this.projectionMatrix.makeOrthographic(...zoomed(this.left, this.right), ...zoomed(this.top, this.bottom), this.near, this.far);
    this.projectionMatrixInverse.getInverse(this.projectionMatrix);
  }
}

class PerspectiveCamera extends Camera {
  isPerspectiveCamera = true;

  constructor(fov = 50, aspect = 1, near = 0.1, far = 2000) {
    Object.assign(super(), { fov, aspect, near, far }).updateProjectionMatrix();
  }

  updateProjectionMatrix() {
    const top = (this.near * Math.tan(MathUtils.degToRad(this.fov / 2))) / this.zoom;
    this.projectionMatrix.makePerspective(-top * this.aspect, top * this.aspect, top, -top, this.near, this.far);
    this.projectionMatrixInverse.getInverse(this.projectionMatrix);
  }
}

const UniformsUtils = {
  clone(uniforms = {}) {
    const copyOf = (value) => (Array.isArray(value) ? [...value] : value instanceof Tuple || value instanceof Matrix ? value.clone() : value);
    return Object.fromEntries(Object.entries(uniforms).map(([name, uniform]) => [name, { ...uniform, value: copyOf(uniform.value) }]));
  },
  merge: (list) => Object.assign({}, ...list.map(UniformsUtils.clone)),
};

class Uniform {
  constructor(value) { this.value = value; }
}

let materialCount = 0;
let lastShaderMaterial;

class Material {
  id = materialCount++;
  version = 0;
  visible = true;
  transparent = false;
  opacity = 1;
  side = THREE.FrontSide;
  blending = THREE.NormalBlending;
  depthTest = true;
  depthWrite = true;
  toneMapped = true;
  defines = {};
  extensions = {};
  userData = {};
  set needsUpdate(isSet) { this.version += +isSet; }
  dispose() {}

  setValues(values = {}) {
    for (const [name, value] of Object.entries(values)) {
      if (value !== undefined) this[name] instanceof Color ? this[name].set(value) : (this[name] = value);
    }
  }
}

class ShaderMaterial extends Material {
  isShaderMaterial = true;
  uniforms = {};
  vertexShader = "void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }";
  fragmentShader = "void main() { gl_FragColor = vec4(1.0, 0.0, 0.0, 1.0); }";
  glslVersion = null;

  constructor(values) {
    super().setValues(values);
    lastShaderMaterial = this;
  }

  clone() { return new this.constructor({ ...this, uniforms: UniformsUtils.clone(this.uniforms), defines: { ...this.defines } }); }
}

class RawShaderMaterial extends ShaderMaterial {
  isRawShaderMaterial = true;
}

const UV_VERTEX_SHADER = `varying vec2 vUv;
void main() {
  vUv = uv;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}`;

// Scripts often show a render target with this material.
class MeshBasicMaterial extends Material {
  color = new Color();
  map = null;
  vertexShader = UV_VERTEX_SHADER;
  fragmentShader = `uniform vec4 basicColor, basicPlacement;
uniform sampler2D basicMap;
uniform bool basicHasMap, basicIsOpaque;
varying vec2 vUv;
void main() {
  gl_FragColor = basicColor * (basicHasMap ? texture2D(basicMap, vUv * basicPlacement.xy + basicPlacement.zw) : vec4(1));
  if (basicIsOpaque) gl_FragColor.a = 1.0;
#include <tonemapping_fragment>
#include <colorspace_fragment>
#include <premultiplied_alpha_fragment>
}`;

  constructor(values) { super().setValues(values); }

  get uniforms() {
    const { color, opacity, map } = this;
    const hasMap = map instanceof Texture;
    if (hasMap && map.rotation) unsupported("a texture's rotation");
    return {
      basicColor: { value: [...color, opacity] }, basicMap: { value: map }, basicHasMap: { value: hasMap },
      basicPlacement: { value: hasMap ? [map.repeat, map.offset] : 0 },
      basicIsOpaque: { value: !this.transparent && this.blending === THREE.NormalBlending },
    };
  }
}

class Clock {
  elapsedTime = 0;
  oldTime = 0;
  running = false;
  constructor(autoStart = true) { this.autoStart = autoStart; }
  start() { Object.assign(this, { startTime: performance.now(), oldTime: performance.now(), elapsedTime: 0, running: true }); }
  stop() { this.getDelta(); this.running = this.autoStart = false; }
  getElapsedTime() { this.getDelta(); return this.elapsedTime; }

  getDelta() {
    if (this.autoStart && !this.running) this.start();
    if (!this.running) return 0;
    const seconds = (performance.now() - this.oldTime) / 1000;
    this.oldTime = performance.now();
    this.elapsedTime += seconds;
    return seconds;
  }
}

class Timer {
  #last = performance.now();
  #delta = 0;
  #elapsed = 0;
  #timescale = 1;
  getDelta() { return this.#delta / 1000; }
  getElapsed() { return this.#elapsed / 1000; }
  getTimescale() { return this.#timescale; }
  setTimescale(timescale) { this.#timescale = timescale; return this; }
  reset() { this.#last = performance.now(); return this; }
  connect() {}
  dispose() {}

  update(now = performance.now()) {
    this.#delta = (now - this.#last) * this.#timescale;
    this.#elapsed += this.#delta;
    this.#last = now;
    return this;
  }
}
