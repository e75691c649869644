// The court reaches from -COURT to COURT.
const vec2 COURT = vec2(1.5, .9), PADDLE = vec2(.19, .018);
const float PADDLE_Y = -.78, BALL = .022;

// The game's state is a few pixels of a buffer. Each brick has one, too, above these.
const ivec2 BALL_PIXEL = ivec2(0, 0);    // Position and direction.
const ivec2 PLAYER_PIXEL = ivec2(1, 0);  // The paddle's x, the score, and seconds until it plays by itself.
const int TRAIL = 14;                    // The ball's last positions follow in the same row.

const ivec2 WALL = ivec2(12, 6);
const vec2 BRICK = vec2(.23, .085), WALL_CORNER = vec2(-1.38, .12);

ivec2 brickAt(vec2 p) { return ivec2(floor((p - WALL_CORNER) / BRICK)); }
vec2 centreOf(ivec2 brick) { return WALL_CORNER + (vec2(brick) + .5) * BRICK; }

// Seconds since the brick broke: 0 while it stands.
float brokenFor(sampler2D memory, ivec2 brick) {
    bool exists = all(greaterThanEqual(brick, ivec2(0))) && all(lessThan(brick, WALL));
    return exists ? texelFetch(memory, brick + ivec2(0, 1), 0).x : 99.;
}

// Integer arithmetic gives the same numbers on every GPU, which fract(sin(...)) does not.
float hash(vec2 p) {
    uvec2 q = uvec2(ivec2(p) + 32768);
    uint n = q.x * 2654435761u ^ q.y * 2246822519u;
    n = (n ^ n >> 15) * 3266489917u;
    n = (n ^ n >> 13) * 668265263u;
    return float(n >> 8) / 16777216.;
}
