// A failed st_assert replaces the pixel. From the left: gray, red, red, green, blue, yellow, and blue over red.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    int column = int(7. * fragCoord.x / iResolution.x);
    fragColor = vec4(.5);
    st_assert(column != 1);
    st_assert(column != 2, 0);
    st_assert(column != 3, 1);
    st_assert(column != 4, 2);
    st_assert(column != 5, 9);
    st_assert(column != 6, 2);
    st_assert(column != 6, 0);
}
