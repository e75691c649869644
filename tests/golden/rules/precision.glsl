// Precision qualifiers are ignored. With 16 bits these values would round or overflow.
#include "bars.glsl"

precision mediump float;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    mediump float fine = 3000. + iTime;
    fine += .25;
    lowp int large = 1000 + iFrame;
    large *= 100;
    fragColor = bar(0, 100. * fract(fine));  // 25
    fragColor += bar(1, float(large / 1000));  // 100
}
