import * as THREE from "three";
import { show } from "./stage.js";

const map = await new THREE.TextureLoader().setPath("./").loadAsync("picture.png");
show({
  transparent: true,
  uniforms: { map: { value: map }, aspect: { value: map.image.width / map.image.height / (innerWidth / innerHeight) } },
  fragmentShader: `uniform sampler2D map;
    uniform float aspect;
    varying vec2 vUv;
    void main() { gl_FragColor = texture2D(map, (vUv - .5) * vec2(1. / aspect, 1) + .5); }`,
});
