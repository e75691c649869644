// Paints where the mouse is dragged. The top rows show the tint, the keys A and B, the time and the date.
#iChannel0 "self"
#iKeyboard
#iUniform color3 tint = vec3(1, 1, 1)

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = texelFetch(iChannel0, ivec2(fragCoord), 0);
    if (iMouse.z > 0. && distance(fragCoord, iMouse.xy) < 8.) fragColor = vec4(tint, 1);
    if (fragCoord.y < iResolution.y - 8.) return;
    vec3 states[4] = vec3[](tint, vec3(isKeyToggled(Key_A), isKeyDown(Key_B), .5), vec3(fract(iTime)), vec3(iDate.z / 31.));
    fragColor = vec4(states[int(4. * fragCoord.x / iResolution.x)], 1);
}
