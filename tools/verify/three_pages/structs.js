import * as THREE from "three";
import { show } from "./stage.js";

const balls = [0, 1, 2].map((i) => ({ center: new THREE.Vector2(0.2 + 0.3 * i, 0.5), color: new THREE.Color().setHSL(i / 3, 1, 0.5) }));
const turn = new THREE.Matrix4().makeRotationFromEuler(new THREE.Euler(0.3, 0.2, 0.5, "ZYX"));
show({
  uniforms: {
    balls: { value: balls }, sizes: { value: new Float32Array([0.1, 0.2, 0.15]) }, isLit: { value: true }, count: { value: 3 },
    turn: { value: turn }, back: { value: new THREE.Matrix3().setFromMatrix4(turn).invert() }, shift: { value: { x: 0.1, y: -0.1 } },
  },
  fragmentShader: `struct Ball { vec2 center; vec3 color; };
    uniform Ball balls[3];
    uniform float sizes[3];
    uniform bool isLit;
    uniform int count;
    uniform mat4 turn;
    uniform mat3 back;
    uniform vec2 shift;
    varying vec2 vUv;
    void main() {
      vec3 color = .3 * back * vec3(vUv, 1);
      #pragma unroll_loop_start
      for (int i = 0; i < 3; i++) {
        if (isLit && UNROLLED_LOOP_INDEX < count) color += balls[i].color * smoothstep(0., .05, sizes[i] - distance((turn * vec4(vUv, 0, 1)).xy + shift, balls[i].center));
      }
      #pragma unroll_loop_end
      gl_FragColor = vec4(color, 1);
    }`,
}, (uniforms, seconds) => (balls[1].center.y = 0.5 + seconds));
