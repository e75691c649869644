// Waves of tiles around the mouse. It is the original of the two ports beside it; see docs/guides/comparing.md.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = (2. * fragCoord - iResolution.xy) / iResolution.y;
    vec2 centre = iMouse.z > 0. ? (2. * iMouse.xy - iResolution.xy) / iResolution.y : vec2(.5, .3);
    vec2 tile = mod(p, .25) / .25 - .5;
    float wave = .5 + .5 * sin(5. * distance(p - .25 * tile, centre) - 2. * iTime);
    float disc = 1. - smoothstep(-.06, .06, length(tile) - .1 - .35 * wave);
    vec3 dusk = mix(vec3(.9, .35, .2), vec3(.05, .1, .3), fragCoord.y / iResolution.y);
    fragColor = vec4(mix(dusk, vec3(1, .9, .6), disc * wave), 1);
}
