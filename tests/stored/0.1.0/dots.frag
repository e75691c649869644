// Draws a dot in each colour, around a centre.
precision highp float;
uniform vec3 u_colors[2];
uniform vec2 u_at;
uniform int u_radius;

void main() {
    gl_FragColor = vec4(0, 0, 0, 1);
    for (int i = 0; i < 2; i++) {
        if (distance(gl_FragCoord.xy, u_at + vec2(40 * i, 0)) < float(u_radius)) gl_FragColor.rgb = u_colors[i];
    }
}
