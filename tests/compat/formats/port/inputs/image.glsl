// Green after six frames of the input that tools/verify/match_ports.py acts out, if the mouse and the
// keyboard then behaved as on Shadertoy, except that a tap within one frame still shows.
// The image is 256 by 144.
#iChannel0 "file://log.glsl"

const vec4 kMouse[6] = vec4[](vec4(0), vec4(40, 114, 40, 114), vec4(60, 94, 40, -114),
                              vec4(60, 94, -40, -114), vec4(60, 94, -40, -114), vec4(10, 124, 10, 124));
const vec3 kKey[6] = vec3[](vec3(0), vec3(1, 1, 1), vec3(1, 0, 1), vec3(0, 0, 1), vec3(0, 0, 1), vec3(1, 1, 0));

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    bool isRight = iFrame == 5;
    for (int frame = 0; frame < 6; frame++) {
        isRight = isRight && texelFetch(iChannel0, ivec2(frame, 0), 0) == kMouse[frame] &&
                  texelFetch(iChannel0, ivec2(frame, 1), 0).xyz == kKey[frame];
    }
    fragColor = vec4(!isRight, isRight, 0, 1);
}
