import * as THREE from "three";
import { GPUComputationRenderer } from "three/addons/misc/GPUComputationRenderer.js";
import { renderer, show } from "./stage.js";

const computer = new GPUComputationRenderer(32, 16, renderer);
const start = computer.createTexture();
start.image.data[4 * (32 * 8 + 10)] = 20;
const heat = computer.addVariable("heat", `void main() {
  vec2 p = gl_FragCoord.xy / resolution, step = 1. / resolution;
  gl_FragColor = .5 * texture2D(heat, p - vec2(step.x, 0)) + .25 * (texture2D(heat, p + step) + texture2D(heat, p - step));
}`, start);
computer.setVariableDependencies(heat, [heat]);
computer.init();
show({
  uniforms: { map: { value: null } },
  fragmentShader: "uniform sampler2D map; varying vec2 vUv; void main() { gl_FragColor = vec4(texture2D(map, vUv).rrr, 1); }",
}, (uniforms) => {
  computer.compute();
  uniforms.map.value = computer.getCurrentRenderTarget(heat).texture;
});
