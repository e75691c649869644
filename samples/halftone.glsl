// Halftone: the webcam, printed in four inks. Give it --allow webcam, or a video with --webcam clip.mp4.
// Drag to compare with the original.
// @mainimage format 1
// @mainimage title "Halftone"
// @mainimage iChannel0 "Webcam"
// @mainimage iChannel0::MinFilter "LinearMipMapLinear"
// @mainimage iChannel0::WrapMode "Clamp"

const float ROWS = 72.; // The number of rows of dots.

// The video fills the window. Its mipmaps average it over `blur` pixels.
vec3 scene(vec2 pixel, float blur) {
    vec2 size = iChannelResolution[0].xy, centred = pixel - .5 * iResolution.xy;
    // Until the video has a frame, print a test pattern.
    if (size.x == 0.) return .6 + .4 * cos(5. * length(centred) / iResolution.y - iTime + vec3(0, 2, 4));
    float scale = min(size.x / iResolution.x, size.y / iResolution.y);
    return textureLod(iChannel0, .5 + centred * scale / size, log2(blur * scale)).rgb;
}

// How much cyan, magenta, yellow and black make a colour.
vec4 inksOf(vec3 color) {
    float light = max(color.r, max(color.g, color.b));
    float black = smoothstep(.3, 1., 1. - light);
    return vec4(clamp(1. - color / max(1. - black, .001), 0., 1.), black);
}

// Each ink has its own screen of dots, rotated so that the screens make no moire.
float cover(vec2 pixel, int ink, float degrees) {
    float angle = radians(degrees), cell = iResolution.y / ROWS;
    mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
    vec2 phase = 6.2831853 * (turn * pixel) / cell;
    float screen = .5 + .25 * (cos(phase.x) + cos(phase.y)), soft = 1. / cell;
    float amount = inksOf(scene(pixel, .4 * cell))[ink];
    return smoothstep(-soft, soft, mix(-soft, 1. + soft, amount) - screen);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec3 color = vec3(.98, .96, .9);
    color *= mix(vec3(1), vec3(.05, .68, .92), cover(fragCoord, 0, 15.));
    color *= mix(vec3(1), vec3(.93, .1, .55), cover(fragCoord, 1, 75.));
    color *= mix(vec3(1), vec3(1, .93, .1), cover(fragCoord, 2, 0.));
    color *= mix(vec3(1), vec3(.12, .11, .13), cover(fragCoord, 3, 45.));
    if (iMouse.z > 0. && fragCoord.x < iMouse.x) color = scene(fragCoord, 1.);
    fragColor = vec4(color, 1);
}
