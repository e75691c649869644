// Our versions of the chunks that a three.js shader can #include. A line "//# NAME..." starts the text for those names.
// A name that is no chunk's is a function that every fragment shader may call without declaring it.

//# common
#define PI 3.141592653589793
#define PI2 6.283185307179586
#define PI_HALF 1.5707963267948966
#define RECIPROCAL_PI 0.3183098861837907
#define RECIPROCAL_PI2 0.15915494309189535
#define EPSILON 1e-6
#ifndef saturate
#define saturate(a) clamp(a, 0.0, 1.0)
#endif
#define whiteComplement(a) (1.0 - saturate(a))
float pow2(float x) { return x * x; }
vec3 pow2(vec3 x) { return x * x; }
float pow3(float x) { return x * x * x; }
float pow4(float x) { return pow2(pow2(x)); }
float max3(vec3 v) { return max(max(v.x, v.y), v.z); }
float average(vec3 v) { return dot(v, vec3(0.3333333)); }
float rand(vec2 p) { return fract(sin(mod(dot(p, vec2(12.9898, 78.233)), PI)) * 43758.5453); }
vec3 transformDirection(vec3 direction, mat4 m) { return normalize((m * vec4(direction, 0)).xyz); }
vec3 inverseTransformDirection(vec3 direction, mat4 m) { return normalize((vec4(direction, 0) * m).xyz); }
bool isPerspectiveMatrix(mat4 m) { return m[2][3] == -1.0; }
vec2 equirectUv(vec3 d) {
  return vec2(atan(d.z, d.x) * RECIPROCAL_PI2, asin(clamp(d.y, -1.0, 1.0)) * RECIPROCAL_PI) + 0.5;
}

//# packing
vec3 packNormalToRGB(vec3 direction) { return 0.5 + 0.5 * normalize(direction); }
vec3 unpackRGBToNormal(vec3 color) { return 2.0 * color - 1.0; }
float viewZToOrthographicDepth(float z, float near, float far) { return (z + near) / (near - far); }
float orthographicDepthToViewZ(float depth, float near, float far) { return depth * (near - far) - near; }
float viewZToPerspectiveDepth(float z, float near, float far) { return (near + z) * far / ((far - near) * z); }
float perspectiveDepthToViewZ(float depth, float near, float far) { return near * far / ((far - near) * depth - far); }

//# uniforms
uniform mat4 modelMatrix, viewMatrix, modelViewMatrix, projectionMatrix;
uniform mat3 normalMatrix;
uniform vec3 cameraPosition;
uniform bool isOrthographic;
uniform float toneMappingExposure;

//# luminance
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

//# LinearTransferOETF sRGBTransferEOTF sRGBTransferOETF sRGBToLinear LinearTosRGB
vec4 LinearTransferOETF(vec4 color) { return color; }
vec4 sRGBTransferEOTF(vec4 color) {
  vec3 curve = pow(color.rgb * 0.9478672986 + 0.0521327014, vec3(2.4));
  return vec4(mix(curve, color.rgb * 0.0773993808, step(color.rgb, vec3(0.04045))), color.a);
}
vec4 sRGBTransferOETF(vec4 color) {
  vec3 curve = 1.055 * pow(color.rgb, vec3(0.41666)) - 0.055;
  return vec4(mix(curve, color.rgb * 12.92, step(color.rgb, vec3(0.0031308))), color.a);
}
vec4 sRGBToLinear(vec4 color) { return sRGBTransferEOTF(color); }
vec4 LinearTosRGB(vec4 color) { return sRGBTransferOETF(color); }

//# LinearToneMapping ReinhardToneMapping CineonToneMapping ACESFilmicToneMapping AgXToneMapping NeutralToneMapping
vec3 LinearToneMapping(vec3 color) { return clamp(toneMappingExposure * color, 0.0, 1.0); }
vec3 ReinhardToneMapping(vec3 color) {
  vec3 x = toneMappingExposure * color;
  return clamp(x / (1.0 + x), 0.0, 1.0);
}
// This is the curve of Jim Hejl and Richard Burgess-Dawson.
vec3 CineonToneMapping(vec3 color) {
  vec3 x = max(toneMappingExposure * color - 0.004, 0.0);
  return pow(x * (6.2 * x + 0.5) / (x * (6.2 * x + 1.7) + 0.06), vec3(2.2));
}
// This is Stephen Hill's fit of ACES. The matrices are written by rows.
vec3 ACESFilmicToneMapping(vec3 color) {
  vec3 x = toneMappingExposure / 0.6 * color *
           mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
  x = (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.4329510) + 0.238081);
  x *= mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
  return clamp(x, 0.0, 1.0);
}
// This is Troy Sobotka's AgX in Rec. 2020, with Benjamin Wrensch's polynomial for its curve.
vec3 AgXToneMapping(vec3 color) {
  vec3 x = toneMappingExposure * color * mat3(0.6274, 0.3293, 0.0433, 0.0691, 0.9195, 0.0113, 0.0164, 0.0880, 0.8956);
  x *= mat3(0.8566272, 0.0951212, 0.0482516, 0.1373190, 0.7612420, 0.1014390, 0.1118982, 0.0767994, 0.8113024);
  x = clamp((log2(max(x, 1e-10)) + 12.47393) / 16.5, 0.0, 1.0);
  x = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
  x *= mat3(1.1271006, -0.1106066, -0.0164939, -0.1413298, 1.1578237, -0.0164939, -0.1413298, -0.1106066, 1.2519364);
  x = pow(max(x, 0.0), vec3(2.2)) * mat3(1.6605, -0.5876, -0.0728, -0.1246, 1.1329, -0.0083, -0.0182, -0.1006, 1.1187);
  return clamp(x, 0.0, 1.0);
}
// This is Khronos's PBR Neutral.
vec3 NeutralToneMapping(vec3 color) {
  vec3 x = toneMappingExposure * color;
  float least = min(x.r, min(x.g, x.b));
  x -= least < 0.08 ? least - 6.25 * least * least : 0.04;
  float peak = max(x.r, max(x.g, x.b));
  if (peak < 0.76) return x;
  float limited = 1.0 - 0.24 * 0.24 / (peak - 0.52);
  return mix(vec3(limited), x * limited / peak, 1.0 / (0.15 * (peak - limited) + 1.0));
}

//# colorspace_fragment encodings_fragment
gl_FragColor = linearToOutputTexel(gl_FragColor);

//# tonemapping_fragment
#ifdef TONE_MAPPING
gl_FragColor.rgb = toneMapping(gl_FragColor.rgb);
#endif

//# dithering_pars_fragment
#ifdef DITHERING
vec3 dithering(vec3 color) { return color + vec3(1, -1, 1) * (0.5 - rand(gl_FragCoord.xy)) / 255.0; }
#endif

//# dithering_fragment
#ifdef DITHERING
gl_FragColor.rgb = dithering(gl_FragColor.rgb);
#endif

//# premultiplied_alpha_fragment
#ifdef PREMULTIPLIED_ALPHA
gl_FragColor.rgb *= gl_FragColor.a;
#endif

//# uv_pars_vertex uv_pars_fragment
#ifdef USE_UV
varying vec2 vUv;
#endif

//# uv_vertex
#ifdef USE_UV
vUv = uv;
#endif

//# begin_vertex
vec3 transformed = position;

//# beginnormal_vertex
vec3 objectNormal = normal;

//# project_vertex
vec4 mvPosition = modelViewMatrix * vec4(transformed, 1);
gl_Position = projectionMatrix * mvPosition;

//# colorspace_pars_fragment encodings_pars_fragment tonemapping_pars_fragment
//# fog_pars_vertex fog_vertex fog_pars_fragment fog_fragment
//# logdepthbuf_pars_vertex logdepthbuf_vertex logdepthbuf_pars_fragment logdepthbuf_fragment
//# clipping_planes_pars_vertex clipping_planes_vertex clipping_planes_pars_fragment clipping_planes_fragment
