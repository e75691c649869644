import * as THREE from "three";
import { camera, sceneOf, vertexShader } from "./stage.js";

const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true });
renderer.setSize(innerWidth, innerHeight);
renderer.autoClear = false;
document.body.replaceChildren(renderer.domElement);
const uniforms = { x: { value: 0 } };
const fragmentShader = "uniform float x; varying vec2 vUv; void main() { gl_FragColor = vec4(x, 1, .5, step(distance(vUv, vec2(x, .5)), .1)); }";
const scene = sceneOf(new THREE.ShaderMaterial({ uniforms, vertexShader, fragmentShader, transparent: true, depthTest: false }));
renderer.setAnimationLoop(() => {
  uniforms.x.value += 0.08;
  renderer.render(scene, camera);
});
