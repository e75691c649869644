import * as THREE from "three";
import { show } from "./stage.js";

const loader = new THREE.TextureLoader();
const [plain, tiled, srgb] = [0, 1, 2].map(() => loader.load("./picture.png"));
tiled.wrapS = tiled.wrapT = THREE.MirroredRepeatWrapping;
tiled.flipY = false;
tiled.magFilter = THREE.NearestFilter;
srgb.colorSpace = THREE.SRGBColorSpace;
show({
  uniforms: { plain: { value: plain }, tiled: { value: tiled }, srgb: { value: srgb }, missing: { value: null } },
  fragmentShader: `uniform sampler2D plain, tiled, srgb, missing;
    varying vec2 vUv;
    void main() {
      vec2 p = 2. * vUv;
      vec4 a = texture2D(plain, p), b = texture2D(tiled, 1.1 * p), c = texture2D(srgb, p - vec2(0, 1)), d = texture2D(plain, 6. * (p - 1.));
      gl_FragColor = vec4((p.y < 1. ? p.x < 1. ? a : b : p.x < 1. ? c : d).rgb + texture2D(missing, p).a, 1);
    }`,
});
