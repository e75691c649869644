// Counts taps, presses of the down arrow, and frames.
#iChannel0 "self"
#define iChannel1 iKeyboard

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = texelFetch(iChannel0, ivec2(0), 0);
    fragColor.r += float(iMouse.z > 0. && iMouse.w > 0.);
    fragColor.g += texelFetch(iChannel1, ivec2(40, 1), 0).x;
    fragColor.b += 1.;
}
