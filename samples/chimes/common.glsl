// The score, which both the Sound and the Image pass read. It is a function of the beat, so it never ends.

const float BEAT = .2;  // In seconds.
const int BARS = 15;    // Three octaves of five notes.
const int RINGING = 14; // A struck bar has died away after this many beats.

uint scramble(uint n) {
    n = (n ^ n >> 16) * 2246822519u;
    n = (n ^ n >> 13) * 3266489917u;
    return n ^ n >> 16;
}

// The bar that is struck on a beat, or -1 for a rest. Each phrase of 16 beats is played twice.
int barOn(int beat) {
    if (beat < 0) return -1;
    int place = beat % 16;
    uint dice = scramble(uint(beat / 32 * 16 + place) + 7u);
    if (place % 8 == 0) return (beat / 16 % 4 * 3) % 5;
    if (dice % 4u == 0u) return -1;
    return 8 + int(round(3. * sin(.45 * float(place) + float(beat / 32 % 7)))) + int(dice / 4u % 4u);
}

// From -1 on the left to 1 on the right.
float placeOf(int bar) {
    return 2. * float(bar) / float(BARS - 1) - 1.;
}
