vec2 mainSound(int index, float time) {
    return vec2(.1 * sin(6.2832 * 440. * time));
}
