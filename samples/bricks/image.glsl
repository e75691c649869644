// Bricks: a game for the left and right arrows, or A and D. It plays by itself until you take over.
// @mainimage format 1
// @mainimage title "Bricks"

#iChannel0 "file://game.glsl"
#include "common.glsl"

float box(vec2 p, vec2 halfSize, float rounding) {
    vec2 outside = abs(p) - halfSize + rounding;
    return length(max(outside, 0.)) + min(max(outside.x, outside.y), 0.) - rounding;
}

// A thin tube with a halo, along the line where the distance is 0.
float neon(float gap) {
    return 1.6 * smoothstep(.003 + 2. / iResolution.y, .002, abs(gap)) + .3 * exp(-70. * abs(gap));
}

vec3 colorOfRow(int row) {
    return pow(.55 + .45 * cos(3.5 + .62 * float(row) + vec3(0, -1.9, 2.3)), vec3(3));
}

// Digits of 3 by 5 dots, a bit for each.
float digit(vec2 p, int value) {
    const int DOTS[10] = int[](0x7B6F, 0x749A, 0x73E7, 0x79E7, 0x49ED, 0x79CF, 0x7BCF, 0x4927, 0x7BEF, 0x79EF);
    if (p.x < 0. || p.x >= 3. || p.y < 0. || p.y >= 5.) return 0.;
    int bit = int(p.x) + 3 * (4 - int(p.y));
    return float(DOTS[value % 10] >> bit & 1) * smoothstep(.1, -.1, box(fract(p) - .5, vec2(.42), .15));
}

vec3 wall(vec2 p, vec2 ball) {
    vec3 color = vec3(0);
    for (int i = 0; i < 15; i++) {  // Light and sparks reach past a brick's own cell.
        ivec2 brick = brickAt(p) + ivec2(i % 3 - 1, i / 3 - 2);
        float broken = brokenFor(iChannel0, brick);
        if (broken > .8) continue;
        vec2 q = p - centreOf(brick);
        float gap = box(q, .5 * BRICK - .011, .014), glow = 0.;
        if (broken == 0.) {
            glow = .6 * neon(gap) + smoothstep(.003, -.003, gap) * (.2 + 3.5 * q.y + exp(-6. * distance(p, ball)));
        } else {
            for (float spark = 0.; spark < 14.; spark++) {
                vec2 flight = 2. * vec2(hash(vec2(brick) + 20. * spark), hash(vec2(brick) - 20. * spark - 9.)) - 1.;
                flight *= mix(vec2(.3, .19), .4 * BRICK, exp(-5. * broken));
                glow += 7. * (.8 - broken) * exp(-170. * distance(q, flight));
            }
            glow += 4. * exp(-12. * broken - 30. * max(gap, 0.));
        }
        color += glow * colorOfRow(brick.y);
    }
    return color;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = (2. * fragCoord - iResolution.xy) / min(iResolution.y, iResolution.x / 1.6);
    vec4 ball = texelFetch(iChannel0, BALL_PIXEL, 0), player = texelFetch(iChannel0, PLAYER_PIXEL, 0);

    float court = box(p + vec2(0, 1), COURT + vec2(0, 1), .06), lamp = exp(-4. * distance(p, ball.xy));
    vec2 toLine = abs(fract(10. * p) - .5) / 10.;
    float lines = smoothstep(3. / iResolution.y, 0., min(toLine.x, toLine.y));
    vec3 color = vec3(.002, .002, .008) + .5 * vec3(.25, .12, 1.) * neon(court);
    if (court < 0.) {
        color += vec3(.12, .14, .5) * (.02 + .2 * lamp) * (.6 + 1.5 * lines);
        color += vec3(.03, .004, .04) * exp(-4. * (p.y + 1.));
    }

    for (int i = 0, score = int(player.y); i < 3; i++, score /= 10) {
        color += vec3(.035, .03, .12) * digit(p / .06 + vec2(4 * i, 7) - vec2(2.5, 0), score);
    }
    color += wall(p, ball.xy);

    float paddle = box(p - vec2(player.x, PADDLE_Y), PADDLE, PADDLE.y);
    vec3 paint = player.z > 0. ? vec3(1., .6, .1) : vec3(.1, .7, 1.);
    color += paint * (neon(paddle) + step(paddle, 0.) + .12 * exp(-14. * paddle));

    float trail = 0.;
    for (int i = 0; i < TRAIL - 1; i++) {
        vec2 a = texelFetch(iChannel0, ivec2(2 + i, 0), 0).xy, along = texelFetch(iChannel0, ivec2(3 + i, 0), 0).xy - a;
        float share = clamp(dot(p - a, along) / (dot(along, along) + 1e-9), 0., 1.);
        float fade = 1. - (float(i) + share) / float(TRAIL - 1);
        if (length(along) < .1) trail = max(trail, fade * fade * exp(-90. * distance(p, a + share * along)));
    }
    float toBall = distance(p, ball.xy) - BALL;
    color += vec3(.6, 1.4, 2.5) * trail;
    color += vec3(.7, .9, 1.) * (4. * smoothstep(.003, -.003, toBall) + .4 * exp(-35. * toBall));
    fragColor = vec4(pow(1. - exp(-1.3 * color), vec3(1. / 2.2)), 1.);
}
