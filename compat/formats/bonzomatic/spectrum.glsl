// Computes the three FFT textures. Bin i is the texel (i % 32, i / 32), and holds the plain, smoothed and
// integrated values, and the lightly smoothed one that is integrated. Texel (32, 0) holds the recent peak.

float floatAt(int x, int y) {
    uvec4 bytes = uvec4(texelFetch(iChannel0, ivec2(x, y), 0) * 255. + .5) << uvec4(0, 8, 16, 24);
    return uintBitsToFloat(bytes.x | bytes.y | bytes.z | bytes.w);
}

// A port or a test signal has only Shadertoy's audio texture:
// the lower 512 bins of a windowed FFT, in decibels.
bool isExact() { return textureSize(iChannel0, 0).x == 1024; }

float magnitude(int bin) {
    if (isExact()) return floatAt(bin, 0);
    float level = bin < 512 ? texelFetch(iChannel0, ivec2(bin, 0), 0).r : 0.;
    return level > 0. ? pow(10., (70. * level - 100.) / 20.) * 4. / .42 : 0.;
}

float loudestMagnitude() {
    if (isExact()) return floatAt(0, 1);
    float loudest = 0.;
    for (int bin = 0; bin < 64; bin++) loudest = max(loudest, magnitude(bin));
    return loudest;
}

#if KEEPS_STATE
vec4 previous(ivec2 at) { return texelFetch(iChannel3, at, 0); }
#else
vec4 previous(ivec2 at) { return vec4(0); }
#endif

out vec4 values;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    values = vec4(0);
    if (at.x > 32 || at.y >= 32) return;
    float plain = magnitude(32 * at.y + min(at.x, 31));
    float frames = 1.;
#if IS_FORK
    // The previous frame's peak scales the spectrum, except after silence, where the gain would be huge.
    const float silence = .01 / 1024.;
    float oldPeak = previous(ivec2(32, 0)).x;
    float loudest = max(loudestMagnitude(), silence);
    float peak = max(loudest, mix(loudest, oldPeak, .995));
    if (at.x == 32) {
        values.x = peak;
        return;
    }
    plain /= oldPeak > 2. * silence ? oldPeak : peak;
    frames = 60. * iTimeDelta;
#endif
    vec4 old = previous(at);
    float light = mix(plain, old.w, .6);
    float integrated = old.z + light * frames;
    values = vec4(plain, mix(plain, old.y, .9), integrated > 1024. ? integrated - 1024. : integrated, light);
}
