import * as THREE from "three";
import { renderer, sceneOf, vertexShader } from "./stage.js";

class App {
  camera = new THREE.PerspectiveCamera(75, innerWidth / innerHeight, 0.1, 100);
  scene = sceneOf(new THREE.ShaderMaterial({ vertexShader, fragmentShader: "varying vec2 vUv; void main() { gl_FragColor = vec4(vUv, 1, 1); }" }));

  constructor() {
    this.camera.position.z = 3;
    const height = 2 * Math.tan(THREE.MathUtils.degToRad(this.camera.fov) / 2) * this.camera.position.z;
    this.scene.children[0].scale.set(0.45 * height * this.camera.aspect, 0.4 * height, 1);
    this.scene.background = new THREE.Color("#406080");
    this.render();
  }

  render() {
    renderer.render(this.scene, this.camera);
    requestAnimationFrame(this.render.bind(this));
  }
}
addEventListener("DOMContentLoaded", () => new App());
