// A column for each frame: iMouse in row 0, and the three states of the key A in row 1.
#iChannel0 "self"
#define iChannel1 iKeyboard

float stateOfA(int row) { return texelFetch(iChannel1, ivec2(65, row), 0).x; }

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    ivec2 pixel = ivec2(fragCoord);
    vec4 now = pixel.y == 0 ? iMouse : vec4(stateOfA(0), stateOfA(1), stateOfA(2), 0);
    fragColor = pixel.x == iFrame ? now : texelFetch(iChannel0, pixel, 0);
}
