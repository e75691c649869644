/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Ribbons of light, with a glow from a smaller pass.",
  "INPUTS": [
    {"NAME": "count", "TYPE": "long", "LABEL": "Ribbons", "DEFAULT": 5, "VALUES": [3, 5, 8], "LABELS": ["Few", "Some", "Many"]},
    {"NAME": "sway", "TYPE": "float", "LABEL": "Sway", "DEFAULT": 0.25, "MIN": 0, "MAX": 0.5},
    {"NAME": "tint", "TYPE": "color", "LABEL": "Tint", "DEFAULT": [1, 0.45, 0.2, 1]},
    {"NAME": "trails", "TYPE": "bool", "LABEL": "Trails", "DEFAULT": true},
    {"NAME": "wipe", "TYPE": "event", "LABEL": "Wipe"}
  ],
  "PASSES": [
    {"TARGET": "light", "PERSISTENT": true, "FLOAT": true},
    {"TARGET": "glow", "WIDTH": "$WIDTH / 8", "HEIGHT": "$HEIGHT / 8", "FLOAT": true},
    {}
  ]
}*/

vec3 ribbons(vec2 uv) {
    vec3 sum = vec3(0);
    for (int i = 0; i < 8; i++) {
        if (i >= count) break;
        float n = float(i), y = .5 + sway * sin(4. * uv.x + TIME + n) * cos(2. * uv.x - .7 * TIME + 2. * n);
        sum += mix(tint.rgb, tint.bgr, n / float(count)) * (1. - smoothstep(0., .012, abs(uv.y - y)));
    }
    return sum;
}

void main() {
    vec2 uv = isf_FragNormCoord;
    vec3 color = IMG_THIS_NORM_PIXEL(light).rgb;
    if (PASSINDEX == 0) {
        color = max(ribbons(uv), trails && !wipe ? .96 * color : vec3(0));
    } else if (PASSINDEX == 1) {
        for (float i = 0.; i < 32.; i++)  // The samples lie on a spiral.
            color += IMG_NORM_PIXEL(light, uv + .02 * sqrt(i) * vec2(cos(2.4 * i), sin(2.4 * i))).rgb;
        color /= 33.;
    } else {
        color = sqrt(1. - exp(-color - IMG_THIS_NORM_PIXEL(glow).rgb));
    }
    gl_FragColor = vec4(color, 1);
}
