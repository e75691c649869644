// Each sample adds up the bars that are still ringing.

#include "common.glsl"

float pitchOf(int bar) {
    const int SCALE[5] = int[](0, 3, 5, 7, 10);
    return 146.83 * exp2(float(SCALE[bar % 5]) / 12. + float(bar / 5));
}

// A tuned bar has overtones near 4 and 10 times its pitch, and they fade sooner than it does.
float ring(float pitch, float age) {
    float phase = 6.2831853 * pitch * age;
    float tone = sin(phase) * exp(-2.2 * age) + .3 * sin(3.99 * phase) * exp(-7. * age)
               + .08 * sin(9.9 * phase) * exp(-20. * age);
    return tone * smoothstep(0., .003, age) * (1. - smoothstep(.7, 1., age / (BEAT * float(RINGING))));
}

vec2 mainSound(int samp, float time) {
    // Counting in samples keeps the tone clean long after a float's time has grown coarse.
    int samplesPerBeat = int(round(BEAT * iSampleRate));
    vec2 sum = vec2(0);
    for (int ago = 0; ago < RINGING; ++ago) {
        int bar = barOn(samp / samplesPerBeat - ago);
        if (bar < 0) continue;
        float age = float(samp % samplesPerBeat + ago * samplesPerBeat) / iSampleRate;
        sum += ring(pitchOf(bar), age) * sqrt(.5 + vec2(-.35, .35) * placeOf(bar));
    }
    return .25 * sum;
}
