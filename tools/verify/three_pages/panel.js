import * as THREE from "three";
import { GUI } from "three/addons/libs/lil-gui.module.min.js";
import Stats from "three/addons/libs/stats.module.js";
import { show } from "./stage.js";

const settings = { speed: 3, color: "#40c0ff", isStriped: true };
const uniforms = { time: { value: 0 }, scale: { value: 12 }, color: { value: new THREE.Color(settings.color) } };
const gui = new GUI().close();
gui.add(settings, "speed", 0, 10);
gui.add(settings, "isStriped");
gui.addFolder("Look").add(uniforms.scale, "value").min(1).max(40).step(1).name("scale");
gui.addColor(settings, "color").onChange((value) => uniforms.color.value.set(value));
const stats = new Stats();
show({ uniforms, fragmentShader: `uniform float time, scale;
  uniform vec3 color;
  varying vec2 vUv;
  void main() { gl_FragColor = vec4(color * (.5 + .5 * sin(scale * vUv.x + time)), 1); }`,
}, (_, seconds) => {
  stats.update();
  uniforms.time.value = settings.speed * seconds;
});
