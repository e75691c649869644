import * as THREE from "three";
import { renderer, show } from "./stage.js";

const [target, eased] = [new THREE.Vector2(), new THREE.Vector2()];
renderer.domElement.addEventListener("pointermove", ({ clientX, clientY }) => {
  const box = renderer.domElement.getBoundingClientRect();
  target.set((clientX - box.left) / box.width, 1 - (clientY - box.top) / box.height);
});
const clock = new THREE.Clock();
show({
  uniforms: { mouse: { value: eased }, time: { value: 0 } },
  fragmentShader: `uniform vec2 mouse;
    uniform float time;
    varying vec2 vUv;
    void main() { gl_FragColor = vec4(vec3(.05 / distance(vUv, mouse), time, 0), 1); }`,
}, (uniforms) => {
  eased.lerp(target, 0.2);
  uniforms.time.value += 4 * clock.getDelta();
});
