# Shared by the scripts in tools/. All chatter goes to standard error, since frames may use the output.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# Installs what is missing of the packages in tools/packages/GROUP*.txt, for each GROUP given.
install_packages() {
  local group package missing=() installed as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "Not Debian or Ubuntu: install the equivalents of tools/packages/ yourself." >&2
    return
  fi
  installed=$(dpkg-query --show --showformat '${Package} ${db:Status-Status}\n')
  for group in "$@"; do
    while read -r package; do
      grep -qxF "$package installed" <<<"$installed" || missing+=("$package")
    done < <(grep -hvE '^(#|$)' "$root/tools/packages/$group"*.txt)
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# Configures build/ if it is new, or if there are CMake options.
configure() {
  local first_time=()
  if [[ ! -f $root/build/build.ninja && ! -f $root/build/Makefile ]]; then
    first_time=(-G Ninja -DCMAKE_UNITY_BUILD=ON -DMAINIMAGE_TESTS=OFF)
    command -v ccache >/dev/null && first_time+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
  elif (($# == 0)); then
    return
  fi
  cmake -S "$root" -B "$root/build" --log-level=WARNING "${first_time[@]}" "$@" >&2
}

build() {
  cmake --build "$root/build" --parallel "$(nproc)" "$@" >&2 </dev/null
}
