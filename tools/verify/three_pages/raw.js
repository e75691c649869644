import * as THREE from "three";
import { show } from "./stage.js";

show(new THREE.RawShaderMaterial({
  uniforms: { time: new THREE.Uniform(0) },
  vertexShader: ["uniform mat4 projectionMatrix, viewMatrix, modelMatrix;", "attribute vec3 position;", "attribute vec2 uv;", "varying vec2 st;",
    "void main() { st = uv; gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(position, 1.0); }"].join("\n"),
  fragmentShader: "precision highp float; uniform float time; varying vec2 st;" +
    "float luminance(vec3 c) { return c.g; } void main() { gl_FragColor = vec4(st, luminance(vec3(time)), 1.0); }",
}), (uniforms, seconds) => (uniforms.time.value = 5 * seconds));
