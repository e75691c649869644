# Shared by tools/fuzz and tools/sanitize.
# shellcheck shell=bash
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# Builds the targets that follow in build/address or build/thread, with Clang.
build_sanitized() {
  local kind=$1 flags=-fsanitize=thread
  shift
  if [[ $kind == address ]]; then
    # The counters that libFuzzer steers by cost the tests little, so both share this tree.
    flags="-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp"
    flags+=" -fno-sanitize=vptr" # It needs the type information that glslang is built without.
  fi
  install_packages build test sanitize
  cmake -S "$root" -B "$root/build/$kind" -G Ninja --log-level=WARNING -DCMAKE_UNITY_BUILD=ON \
    -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_FLAGS="-O1 -g1 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS $flags" \
    -DMAINIMAGE_LIBRARY=OFF -DMAINIMAGE_TESTS=ON -DMAINIMAGE_FUZZ=ON >&2
  cmake --build "$root/build/$kind" --parallel "$(nproc)" --target "$@" >&2
}
