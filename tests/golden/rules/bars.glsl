// Shows a number as a bar of that many pixels, so that being off by one changes the image.
// Rows are 4 pixels high and count from the top.
vec4 bar(int row, float value) {
    ivec2 pixel = ivec2(gl_FragCoord.x, iResolution.y - gl_FragCoord.y);
    bool isInside = pixel.y / 4 == row && pixel.y % 4 < 3 && gl_FragCoord.x < value;
    return isInside ? vec4(1, pixel.x / 10 % 2, row % 2, 1) : vec4(0);
}
