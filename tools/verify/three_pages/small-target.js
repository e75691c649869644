import * as THREE from "three";
import { camera, renderer, sceneOf, show, vertexShader } from "./stage.js";

const target = new THREE.WebGLRenderTarget(16, 8, { type: THREE.FloatType, wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, depthBuffer: false });
renderer.setRenderTarget(target);
renderer.render(sceneOf(new THREE.ShaderMaterial({ vertexShader, fragmentShader: `void main() {
  gl_FragColor = vec4(gl_FragCoord.xy - 4., -3, 1);
  #include <colorspace_fragment>
}` })), camera);
renderer.setRenderTarget(null);
show({
  uniforms: { map: { value: target.texture } },
  fragmentShader: "uniform sampler2D map; varying vec2 vUv; void main() { gl_FragColor = vec4(.1 * abs(texture(map, vUv * vec2(2, 1)).rgb), 1); }",
});
