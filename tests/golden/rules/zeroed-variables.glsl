// WebGL starts every variable and out parameter at 0. Each bar adds such a value to 10.
#include "bars.glsl"

struct Light { float power; };
float global;
void writeIfNegative(out float result, float x) { if (x < 0.) result = 50.; }

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float start = 20. * (fragColor.r + fragColor.a), local, list[2], overwritten = 30., sum = 0., count = 0.;
    Light light;
    if (fragCoord.x < 0.) { local = 50.; global = 50.; light.power = 50.; list[1] = 50.; }
    writeIfNegative(overwritten, fragCoord.x);
    for (int i = 1; i <= 3; i++) { float term; term += float(i); sum += term; }
    for (float i; i < 4.; i++) count++;
    fragColor = bar(0, 10. + start);  // 10: fragColor too.
    fragColor += bar(1, 10. + local);  // 10
    fragColor += bar(2, 10. + global);  // 10
    fragColor += bar(3, 10. + light.power + list[1]);  // 10
    fragColor += bar(4, 10. + overwritten);  // 10
    fragColor += bar(5, 10. + sum);  // 16: 1 + 2 + 3, since `term` restarts in each iteration.
    fragColor += bar(6, 10. + count);  // 14: a loop counter too.
}
