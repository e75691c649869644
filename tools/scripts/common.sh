# Shared by the scripts in tools/. All messages go to standard error, since frames may use standard output.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck disable=SC2034  # The scripts for Windows use it.
windows_cache=$(realpath -m "${MAINIMAGE_WINDOWS_CACHE:-$root/build/windows-cache}")

# Prints the packages in tools/packages/FOLDER/GROUP*.txt, given FOLDER and the GROUPs.
# A line "NAME except RELEASE" is for a package which that release lacks.
listed_packages() {
  local group release
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  for group in "${@:2}"; do
    cat "$root/tools/packages/$1/$group"*.txt 2>/dev/null || echo "Only Debian's '$group' packages are listed. Install their equivalents yourself." >&2
  done | grep -vE "^(#|$)| except $release$" | cut -d' ' -f1 | sort -u
}

# Installs the missing packages of each GROUP given, with the system's package manager.
install_packages() {
  local missing install as_root=()
  if command -v apt-get >/dev/null; then
    # shellcheck disable=SC2016
    missing=$(listed_packages . "$@" | grep -vxFf <(dpkg-query --show --showformat '${db:Status-Status} ${Package} ${Provides}\n' |
      sed -n 's/^installed //p' | tr -s ', ' '\n')) || true
    install="apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends"
  elif command -v dnf >/dev/null; then
    missing=$(listed_packages fedora "$@" | while read -r name; do rpm --quiet -q --whatprovides "$name" || echo "$name"; done) || true
    install="dnf install --assumeyes --skip-unavailable"
  elif command -v pacman >/dev/null; then
    missing=$(listed_packages arch "$@" | xargs -r pacman --deptest) || true
    install="pacman --sync --needed --noconfirm"
  else
    echo "This system has no apt, dnf or pacman. Install the equivalents of tools/packages/ yourself." >&2
  fi
  [[ ${missing:-} ]] || return 0
  ((EUID == 0)) || as_root=(sudo)
  printf 'These packages are missing:\n\n%s\n\nInstalling them as root%s, with: %s\n' \
    "$(xargs <<<"$missing" | fold -sw 100 | sed 's/^/  /')" "${as_root:+ through sudo}" "${install##*noninteractive }" >&2
  # shellcheck disable=SC2086  # There is one package on each line.
  "${as_root[@]}" sh -c "$install \"\$@\"" - $missing >&2 </dev/null
}

# Configures build/ if it is new, or if CMake options are given.
configure() {
  local first_time=()
  if [[ ! -f $root/build/build.ninja && ! -f $root/build/Makefile ]]; then
    first_time=(--preset default -DCMAKE_UNITY_BUILD="${CMAKE_UNITY_BUILD:-ON}")
    command -v ccache >/dev/null && first_time+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
  elif (($# == 0)); then
    return
  fi
  cmake -S "$root" -B "$root/build" --log-level=WARNING "${first_time[@]}" "$@" >&2
}

build() {
  cmake --build "$root/build" --parallel "$(nproc)" "$@" >&2 </dev/null
}

# Builds the targets that follow in build/PRESET, for one of the sanitizers' presets.
build_sanitized() {
  install_packages build test sanitize
  cmake -S "$root" --preset "$1" --log-level=WARNING >&2
  cmake --build "$root/build/$1" --parallel "$(nproc)" --target "${@:2}" >&2
}
