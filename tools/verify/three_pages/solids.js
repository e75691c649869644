import * as THREE from "three";
import { renderer } from "./stage.js";

const material = new THREE.ShaderMaterial({
  vertexShader: `varying vec2 vUv;
    varying vec3 vNormal, vEye;
    void main() {
      vUv = uv;
      vNormal = normalMatrix * normal;
      vEye = cameraPosition - (modelMatrix * vec4(position, 1)).xyz;
      #include <begin_vertex>
      #include <project_vertex>
    }`,
  fragmentShader: `varying vec2 vUv;
    varying vec3 vNormal, vEye;
    void main() { gl_FragColor = vec4(vUv * (.6 + .4 * normalize(vNormal).z), .2 * vEye.z, 1); }`,
});
const group = new THREE.Group().add(new THREE.Mesh(new THREE.BoxGeometry(1, 1.2, 1.4), material), new THREE.Mesh(new THREE.SphereGeometry(0.7), material));
const sky = new THREE.Mesh(new THREE.BoxGeometry(9, 9, 9), Object.assign(material.clone(), { side: THREE.BackSide }));
group.children[1].position.x = 0.8;
group.children[1].scale.x = -1;
const scene = new THREE.Scene().add(group, sky);
const camera = new THREE.PerspectiveCamera(50, innerWidth / innerHeight);
camera.position.set(0.5, 1, 3);
camera.lookAt(0, 0, 0);
camera.rotation.z += 0.2;
renderer.setAnimationLoop(() => {
  group.rotation.x += 0.1;
  group.rotateY(-0.05);
  renderer.render(scene, camera);
});
