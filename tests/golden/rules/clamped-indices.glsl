// WebGL clamps an index that is out of range at run time, for reads and for writes.
#include "bars.glsl"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    int high = 7 + iFrame, low = iFrame - 7;
    float read[3] = float[](10., 20., 30.), written[3] = read;
    written[high] = 70.;
    fragColor = bar(0, read[high]);  // 30
    fragColor += bar(1, read[low]);  // 10
    fragColor += bar(2, written[2]);  // 70
    fragColor += bar(3, vec3(11, 22, 33)[high]);  // 33
    fragColor += bar(4, mat2(1, 2, 44, 4)[high].x);  // 44
}
