// The rules. Every pixel of the state computes the same step, and then keeps its own part of the result.

#iChannel0 "self"
#iKeyboard
#include "common.glsl"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    ivec2 pixel = ivec2(fragCoord);
    fragColor = vec4(0);
    if (pixel.x >= 2 + TRAIL || pixel.y > WALL.y) return;

    vec4 ball = texelFetch(iChannel0, BALL_PIXEL, 0), player = texelFetch(iChannel0, PLAYER_PIXEL, 0);
    if (iFrame == 0) ball = vec4(-.5, -.7, .6, .8);
    float dt = min(iTimeDelta, 1. / 30.);

    float steer = float(isKeyDown(Key_RightArrow) || isKeyDown(Key_D))
                - float(isKeyDown(Key_LeftArrow) || isKeyDown(Key_A));
    if (steer != 0. && player.z == 0.) player.y = 0.;
    player.z = steer != 0. ? 8. : max(player.z - dt, 0.);
    if (player.z == 0.) steer = clamp(8. * (ball.x + .15 * ball.z + .1 * sin(iTime) - player.x), -1., 1.);
    player.x = clamp(player.x + 2.6 * steer * dt, PADDLE.x - COURT.x, COURT.x - PADDLE.x);

    // Move along one axis at a time, to know which way to bounce.
    ivec2 struck = ivec2(-1);
    for (int axis = 0; axis < 2; axis++) {
        vec2 move = (axis == 0 ? vec2(ball.z, 0) : vec2(0, ball.w)) * (1.3 + min(.004 * player.y, .6)) * dt;
        vec2 tip = ball.xy + move + BALL * sign(move);
        bool hitsBrick = struck.x < 0 && brokenFor(iChannel0, brickAt(tip)) == 0.;
        if (hitsBrick) struck = brickAt(tip), player.y++;
        if (hitsBrick || abs(tip.x) > COURT.x || tip.y > COURT.y) ball.zw *= axis == 0 ? vec2(-1, 1) : vec2(1, -1);
        else ball.xy += move;
    }
    vec2 fromPaddle = ball.xy - vec2(player.x, PADDLE_Y);
    if (ball.w < 0. && all(lessThan(abs(fromPaddle), PADDLE + BALL))) ball.zw = normalize(vec2(fromPaddle.x, .16));
    if (ball.y < -1.4) {  // Lost: the score starts again.
        ball = vec4(player.x, PADDLE_Y + .05, .6, .8);
        player.y = 0.;
    }

    if (pixel.y > 0) {
        // A broken brick comes back after a while, but not around the ball.
        ivec2 brick = pixel - ivec2(0, 1);
        float broken = brokenFor(iChannel0, brick);
        if (broken > 0. || brick == struck) broken += dt;
        fragColor.x = broken > 45. && distance(ball.xy, centreOf(brick)) > .4 ? 0. : broken;
    } else if (pixel == PLAYER_PIXEL) {
        fragColor = player;
    } else {
        fragColor = pixel.x <= 2 || iFrame == 0 ? ball : texelFetch(iChannel0, pixel - ivec2(1, 0), 0);
    }
}
