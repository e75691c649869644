// A shader as Shadertoy took it in 2014. It shows the texture on the left, and iGlobalTime as half gray on the right.
float level = 5. * iGlobalTime;

void main() {
    vec2 uv = gl_FragCoord.xy / iResolution.xy;
    gl_FragColor = uv.x < .5 ? texture2D(iChannel0, uv * vec2(2, 1)) : vec4(level);
}
