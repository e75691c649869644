// Rings that spread from the centre and fade into the background.
shader_type canvas_item;

uniform vec4 tint : source_color = vec4(0.2, 0.8, 1.0, 1.0);
uniform float rings : hint_range(1.0, 20.0, 1.0) = 6.0;

void fragment() {
    vec2 p = (UV - 0.5) * vec2(SCREEN_PIXEL_SIZE.y / SCREEN_PIXEL_SIZE.x, 1.0);
    float wave = 0.5 + 0.5 * sin(TAU * (rings * length(p) - TIME / 2.0));
    COLOR = vec4(tint.rgb * wave, 1.0 - smoothstep(0.1, 0.8, length(p)));
}
