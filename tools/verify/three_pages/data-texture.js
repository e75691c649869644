import * as THREE from "three";
import { show } from "./stage.js";

const bytes = new THREE.DataTexture(Uint8Array.from({ length: 4 * 8 * 4 }, (_, i) => (i * 37) % 256), 8, 4);
const levels = new THREE.DataTexture(new Float32Array(5), 5, 1, THREE.RedFormat, THREE.FloatType);
bytes.needsUpdate = true;
show({
  uniforms: { bytes: { value: bytes }, levels: { value: levels } },
  fragmentShader: `uniform sampler2D bytes, levels;
    varying vec2 vUv;
    void main() { gl_FragColor = vec4(texture2D(bytes, vUv).rgb * .5 + texture2D(levels, vUv).rgb, 1); }`,
}, (uniforms, seconds) => {
  levels.image.data.forEach((_, i, data) => (data[i] = seconds * i));
  levels.needsUpdate = true;
});
