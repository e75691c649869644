/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Six passes at three sizes, with an array of varyings.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"}
  ],
  "PASSES": [
    {"TARGET": "a", "WIDTH": "$WIDTH / 2", "HEIGHT": "$HEIGHT / 2"},
    {"TARGET": "b", "WIDTH": "$WIDTH / 2", "HEIGHT": "$HEIGHT / 2"},
    {"TARGET": "c", "WIDTH": "$WIDTH / 4", "HEIGHT": "$HEIGHT / 4"},
    {"TARGET": "d", "WIDTH": "$WIDTH / 4", "HEIGHT": "$HEIGHT / 4"},
    {"TARGET": "e", "WIDTH": "$WIDTH / 2", "HEIGHT": "$HEIGHT / 2"},
    {}
  ]
}*/
varying vec2 taps[2];
void main() {
  vec2 p = taps[0], q = taps[1];
  if (PASSINDEX == 0) gl_FragColor = IMG_NORM_PIXEL(inputImage, p) + IMG_NORM_PIXEL(inputImage, q);
  if (PASSINDEX == 1) gl_FragColor = IMG_NORM_PIXEL(a, p) + IMG_NORM_PIXEL(a, q);
  if (PASSINDEX == 2) gl_FragColor = IMG_NORM_PIXEL(b, p) + IMG_NORM_PIXEL(b, q);
  if (PASSINDEX == 3) gl_FragColor = IMG_NORM_PIXEL(c, p) + IMG_NORM_PIXEL(c, q);
  if (PASSINDEX == 4) gl_FragColor = IMG_NORM_PIXEL(d, p) + IMG_NORM_PIXEL(d, q);
  if (PASSINDEX == 5) gl_FragColor = IMG_THIS_NORM_PIXEL(e) + IMG_THIS_NORM_PIXEL(inputImage);
  gl_FragColor *= .5;
}
