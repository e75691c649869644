// A game for tools/verify/visit_port.py. The top left pixel shows its counts.
// @mainimage format 1
// @mainimage title "A game with sound"
// @mainimage pass "Sound" "sound.glsl"
#iChannel0 "file://counts.glsl"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    bool isCorner = fragCoord.x < 4. && fragCoord.y > iResolution.y - 4.;
    fragColor = isCorner ? mod(texelFetch(iChannel0, ivec2(0), 0), 256.) / 255. : vec4(fragCoord / iResolution.xy, .6, 1);
}
