#version 410 core
// Rings that swell with the spectrum and leave trails. Try it with --audio.

uniform float fGlobalTime;
uniform vec2 v2Resolution;
uniform sampler1D texFFTSmoothed;
uniform sampler1D texFFTIntegrated;
uniform sampler2D texPreviousFrame;

layout(location = 0) out vec4 out_color;

float time = fGlobalTime + texture(texFFTIntegrated, .004).r / 20;

void main(void) {
    vec2 p = (2 * gl_FragCoord.xy - v2Resolution) / v2Resolution.y;
    vec3 color = vec3(0);
    for (int ring = 1; ring <= 6; ring++) {
        float level = sqrt(texture(texFFTSmoothed, ring * ring / 400.).r);
        float wobble = sin((ring + 2) * atan(p.y, p.x) + time * (ring % 2 * 2 - 1));
        float radius = ring / 7. + wobble * (.02 + level / 3);
        color += (.6 + .4 * cos(ring + vec3(0, 2, 4))) * .006 / abs(length(p) - radius);
    }
    vec2 uv = (gl_FragCoord.xy / v2Resolution - .5) * .99 + .5;
    out_color = vec4(max(color, texture(texPreviousFrame, uv).rgb * .9 - .01), 1);
}
