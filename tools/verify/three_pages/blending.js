import * as THREE from "three";
import { camera, renderer, vertexShader } from "./stage.js";

const scene = new THREE.Scene();
scene.background = new THREE.TextureLoader().load("picture.png");
scene.background.colorSpace = THREE.SRGBColorSpace;
[{ transparent: true }, { blending: THREE.AdditiveBlending, transparent: true, depthWrite: false }, {}, { transparent: true, premultipliedAlpha: true }]
  .forEach((settings, i) => {
    const fragmentShader = "varying vec2 vUv; void main() { if (vUv.x + vUv.y < .3) discard; gl_FragColor = vec4(.5 * vUv, .2, .5); }";
    const mesh = new THREE.Mesh(new THREE.PlaneGeometry(0.75, 1.2), new THREE.ShaderMaterial({ vertexShader, fragmentShader, ...settings }));
    mesh.position.set(-0.5 + 0.35 * i, 0.2 - 0.2 * i, -0.1 - 0.2 * ((3 * i) % 4));
    scene.add(mesh);
  });
renderer.setAnimationLoop(() => renderer.render(scene, camera));
