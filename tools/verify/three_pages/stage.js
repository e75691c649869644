// What most of these pages share: a renderer that fills the window, and a way to show a material on all of it.
import * as THREE from "three";

export const renderer = new THREE.WebGLRenderer();
renderer.setPixelRatio(window.devicePixelRatio);
renderer.setSize(window.innerWidth, window.innerHeight);
document.body.appendChild(renderer.domElement);

export const vertexShader = `varying vec2 vUv;
void main() { vUv = uv; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }`;

export const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, 0, 1);
export const sceneOf = (material) => new THREE.Scene().add(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material));

export function show(values, update = () => {}) {
  const material = values.isMaterial ? values : new THREE.ShaderMaterial({ vertexShader, ...values });
  const scene = sceneOf(material);
  renderer.setAnimationLoop((millis) => {
    update(material.uniforms, millis / 1000);
    renderer.render(scene, camera);
  });
}
