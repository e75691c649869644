# What must hold of an installed mainimage, however it got there. Call these in an empty folder.
# shellcheck shell=bash

export MAINIMAGE_OFFLINE=1 LIBGL_ALWAYS_SOFTWARE=1 SDL_AUDIODRIVER=dummy
unset WAYLAND_DISPLAY

# Runs the command after the description, and ends the script if that fails.
check() {
  "${@:2}" || { echo "FAILED: $1" >&2 && exit 1; }
  echo "ok: $1"
}

# Runs the command on a display of its own, until that shows green at its middle.
shows_green() (
  coproc server { exec Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 960x540x24 2>/dev/null; }
  read -r number <&"${server[0]}"
  DISPLAY=:$number "$@" &
  # shellcheck disable=SC2064,SC2154  # coproc sets server_PID.
  trap "kill $! && wait $! || true; kill $server_PID; wait" EXIT
  while ((SECONDS < ${deadline:=SECONDS + 60})); do
    pixel=$(ffmpeg -v error -nostdin -f x11grab -draw_mouse 0 -video_size 1x1 -i ":$number+480,200" -frames:v 1 \
      -pix_fmt rgb24 -f rawvideo - | od -An -tu1 | xargs)
    [[ $pixel == "0 255 0" ]] && return
    sleep .1
  done
  return 1
)

write_green() { echo 'void mainImage(out vec4 o, vec2 p) { o = vec4(0, 1, 0, 1); }' >green.glsl; }

frames_in() { ffprobe -v error -count_frames -select_streams v -show_entries stream=nb_read_frames -of csv=p=0 "$1"; }

# Takes the program and the folder of its samples.
check_program() {
  write_green
  check "it renders a picture" "$1" render "$2/dunes.glsl" -o dunes.png --size 64x36
  check "it renders a video with sound" "$1" render "$2/chimes" -o chimes.mp4 --size 64x36 --frames 5
  check "both can be read" test "$(frames_in dunes.png) $(frames_in chimes.mp4)" = "1 5"
  check "it plays" shows_green "$1" green.glsl
}

# Takes the example's folder and options for CMake. Whatever asked for SDL would fail.
check_example() {
  write_green
  check "the example configures" cmake -S "$1" -B example -G Ninja --log-level=WARNING --no-warn-unused-cli \
    -DCMAKE_DISABLE_FIND_PACKAGE_SDL2=ON -DCMAKE_CXX_FLAGS='-Wall -Wextra -Wpedantic' "${@:2}"
  check "the example builds" cmake --build example --parallel "$(nproc)"
  check "the example plays" shows_green example/embed green.glsl
}
