// The Image pass is clamped and shown opaque, without gamma or blending: a straight ramp from black to white.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = vec4(vec3(fragCoord.x / 64. - .5), fragCoord.y / iResolution.y);
}
