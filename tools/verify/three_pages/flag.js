import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { renderer } from "./stage.js";

const camera = new THREE.PerspectiveCamera(60, innerWidth / innerHeight);
camera.position.set(1, 1, 1);
const controls = new OrbitControls(camera, renderer.domElement);
const material = new THREE.ShaderMaterial({
  side: THREE.DoubleSide,
  uniforms: { uTime: { value: 0 } },
  vertexShader: `uniform float uTime;
    varying float height;
    void main() {
      vec4 p = modelMatrix * vec4(position, 1);
      p.y += height = .2 * sin(6. * p.x + 9. * uTime) * sin(4. * p.z);
      gl_Position = projectionMatrix * viewMatrix * p;
    }`,
  fragmentShader: "varying float height; void main() { gl_FragColor = vec4(.5 + 2. * height, gl_FrontFacing, .7, 1); }",
});
const sea = new THREE.Mesh(new THREE.PlaneGeometry(2, 2, 24, 24), material);
sea.rotation.x = -Math.PI / 2;
const timer = new THREE.Timer();
renderer.setClearColor(0x203040);
renderer.setAnimationLoop(() => {
  material.uniforms.uTime.value = timer.update().getElapsed();
  controls.update();
  renderer.render(sea, camera);
});
