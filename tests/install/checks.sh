# What must hold of an installed mainimage, however it got there. Call these functions in an empty folder.
# They need no program that would bring along a library which the installation lacks.
# shellcheck shell=bash

export MAINIMAGE_OFFLINE=1 LIBGL_ALWAYS_SOFTWARE=1 SDL_AUDIODRIVER=dummy
unset WAYLAND_DISPLAY

# Runs the command after the description, and ends the script if that fails.
check() {
  "${@:2}" || { echo "FAILED: $1" >&2 && exit 1; }
  echo "ok: $1"
}

# Repeats the command until it succeeds, for up to a minute.
eventually() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    ((SECONDS < deadline)) || return 1
    sleep .1
  done
}

# Takes a colour as "BLUE GREEN RED", and looks for it near the middle of the screen that Xvfb keeps in a file.
screen_shows() {
  [[ $(tail -c $(((340 * 960 - 480) * 4)) Xvfb_screen0 | od -An -tu1 -N3 | xargs) == "$1" ]]
}

# Weston adds up relative motions, and can start out of step with X. Hitting two corners aligns them.
click_turns_screen_green() {
  xdotool mousemove 959 539 sleep .1 mousemove 0 0 sleep .1 mousemove 480 270 mousedown 1 sleep .2 mouseup 1
  screen_shows "0 255 0"
}

# Usage: on_display x11|wayland CONDITION COMMAND...
# Runs the command on a display of its own, and succeeds if the condition, a function, does.
on_display() (
  coproc server { exec Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 960x540x24 -fbdir . 2>/dev/null; }
  # shellcheck disable=SC2154  # coproc sets server_PID.
  started=("$server_PID")
  # shellcheck disable=SC2154
  trap 'for process in "${started[@]}"; do kill "$process" && wait "$process" || true; done' EXIT
  read -r number <&"${server[0]}"
  export DISPLAY=:$number XDG_RUNTIME_DIR=$PWD
  environment=()
  if [[ $1 == wayland ]]; then
    # Weston 16 can crash if the pointer moves just as its start-up animation ends.
    printf '[shell]\npanel-position=none\nstartup-animation=none\n' >weston.ini
    weston --backend=x11-backend.so --use-pixman --config="$PWD/weston.ini" --width=960 --height=540 --socket=wayland 2>weston.log &
    started=($! "${started[@]}")
    eventually test -S wayland || return
    environment=(-u DISPLAY WAYLAND_DISPLAY=wayland)
  fi
  env "${environment[@]}" "${@:3}" &
  started=($! "${started[@]}")
  "$2"
)

turns_green() { eventually screen_shows "0 255 0"; }

answers_the_mouse() { eventually screen_shows "0 0 255" && eventually click_turns_screen_green; }

# A shader in Shadertoy's JSON. It is red until its buffer has seen a click, and then green.
click_shader() {
  local input='"inputs": [{"id": 257, "ctype": "buffer", "channel": 0}]'
  echo '{"Shader": {"info": {"name": "Click", "username": "mainimage"}, "renderpass": [
    {"type": "image", '"$input"', "code":
     "void mainImage(out vec4 o, vec2 p) { float c = texture(iChannel0, vec2(.5)).x; o = vec4(1. - c, c, 0, 1); }"},
    {"type": "buffer", '"$input"', "outputs": [{"id": 257, "channel": 0}], "code":
     "void mainImage(out vec4 o, vec2 p) { o = vec4(iMouse.z > 0. ? 1. : texture(iChannel0, vec2(.5)).x); }"}]}}'
}

# Prints a loopback port, and answers one request there. Perl is what a minimal system has.
serve_once() {
  perl -MIO::Socket::INET -e '$| = 1; alarm 60; $server = IO::Socket::INET->new(Listen => 1, LocalAddr => "127.0.0.1");
    print $server->sockport, "\n"; $client = $server->accept; while (<$client> =~ /\S/) {}
    print $client "HTTP/1.0 200 OK\r\n\r\n$ARGV[0]"' "$1"
}

frames_in() { ffprobe -v error -count_frames -select_streams v -show_entries stream=nb_read_frames -of csv=p=0 "$1"; }

# Each of the next three takes the program and the folder of its samples. This one leaves click.json for check_playing.
check_without_display() {
  check "it renders an image" "$1" render "$2/dunes.glsl" -o dunes.png --size 64x36
  check "it writes EXR" "$1" render "$2/dunes.glsl" -o dunes.exr --size 64x36
  check "it writes JPEG" "$1" render "$2/dunes.glsl" -o dunes.jpg --size 64x36
  check "it reads HLSL" "$1" render "$2/dialects/tiles.shader" -o tiles.png --size 64x36
  read -r port < <(serve_once "$(click_shader)")
  check "it downloads" env MAINIMAGE_OFFLINE= MAINIMAGE_SITE="http://127.0.0.1:$port" SHADERTOY_API_KEY=key \
    "$1" fetch XsXXDn -o click.json
}

check_video() {
  check "it renders a video with sound" "$1" render "$2/chimes" -o chimes.mp4 --size 64x36 --frames 5
  check "ffprobe reads the image and the video" test "$(frames_in dunes.png) $(frames_in chimes.mp4)" = "1 5"
}

check_program() {
  check_without_display "$@"
  check_video "$@"
  check_playing "$1" x11
  check_playing "$1" wayland
}

check_playing() {
  check "it plays the download on $2 and answers the mouse" on_display "$2" answers_the_mouse "$1" click.json
}

# Takes the example's folder and options for CMake. Whatever asked for SDL would fail.
check_example() {
  echo 'void mainImage(out vec4 o, vec2 p) { o = vec4(0, 1, 0, 1); }' >green.glsl
  printf '%s\n' 'Shader "Green" { SubShader { Pass { CGPROGRAM' '#pragma vertex vert_img' '#pragma fragment frag' \
    '#include "UnityCG.cginc"' 'fixed4 frag(v2f_img i) : SV_Target { return fixed4(0, 1, 0, 1); }' 'ENDCG } } }' >green.shader
  check "the example configures" cmake -S "$1" -B example -G Ninja --log-level=WARNING --no-warn-unused-cli \
    -DCMAKE_DISABLE_FIND_PACKAGE_SDL2=ON -DCMAKE_CXX_FLAGS='-Wall -Wextra -Wpedantic' "${@:2}"
  check "the example builds" cmake --build example --parallel "$(nproc)"
  check "the example plays" on_display x11 turns_green example/embed green.glsl
  check "the library finds its worker for HLSL" on_display x11 turns_green example/embed green.shader
}
