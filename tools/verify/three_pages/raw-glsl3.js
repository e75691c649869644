import * as THREE from "three";
import { renderer } from "./stage.js";

const geometry = new THREE.BufferGeometry();
geometry.setAttribute("position", new THREE.BufferAttribute(new Float32Array([-1, -1, 0, 3, -1, 0, -1, 3, 0]), 3));
const mesh = new THREE.Mesh(geometry, new THREE.RawShaderMaterial({
  glslVersion: THREE.GLSL3,
  vertexShader: "in vec2 position; out vec2 p; void main() { p = position; gl_Position = vec4(position, 0, 1); }",
  fragmentShader: `precision highp float;
    in vec2 p;
    out vec4 color;
    void main() { color = vec4(abs(p), float((int(gl_FragCoord.x) ^ int(gl_FragCoord.y)) & 15) / 15., 1); }`,
}));
mesh.frustumCulled = false;
renderer.render(mesh, new THREE.Camera());
