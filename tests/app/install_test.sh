#!/usr/bin/env bash
# An install works after a move, names nothing of the checkout or the toolchain, and keeps its own
# files in the XDG folders. usage: install_test.sh CMAKE READELF BUILD_FOLDER
set -euo pipefail
cmake=$1 readelf=$2 build=$3
checkout=$(readlink -f "$build/checkout")
nvcc=$(readlink -f "$build/share/warpwatch/nvcc")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$cmake" --install "$build" --prefix installed --strip >/dev/null
prefix="$scratch/moved here"
mv installed "$prefix"
warpwatch() { env -i HOME="$scratch/home" PATH=/usr/bin:/bin "${variables[@]}" "$prefix/bin/warpwatch" "$@"; }
fail() { echo "$*" && exit 1; }

set -x
[[ -z $(find "$prefix" -type l -lname '/*') ]] || fail "a link leaves the install"
if grep -lF -e "$checkout/" -e "$(dirname "$(dirname "$nvcc")")/" "$prefix"/bin/*; then
  fail "a program names the place where it was built"
fi

# These are loaded into a user's program, which cannot see the libraries that we carry.
for library in "$prefix"/lib/warpwatch/*.so "$prefix"/lib/warpwatch/emulator/*.so.*; do
  if [[ -e $library ]] && "$readelf" -d "$library" | grep NEEDED |
    grep -vE '\[(ld-linux.*|lib(c|m|dl|rt|pthread|zstd|cudart|cupti)\.so.*)\]'; then
    fail "$library needs more than a machine with the toolkit has"
  fi
done

if compgen -G "$prefix/lib/warpwatch/bundled/libzstd*"; then
  grep -q '^| zstd |' "$prefix/share/doc/warpwatch/licences/README.md"
fi

variables=(WARPWATCH_NVCC="$scratch/none")
warpwatch run barrier -o barrier.wwt
warpwatch report barrier.wwt

variables=(WARPWATCH_NVCC="$nvcc" XDG_CACHE_HOME="$scratch/cache")
echo '__global__ void k(int* a) { a[threadIdx.x] = 7; }' >k.cu
[[ $(warpwatch run k.cu --device emulator) == "a: 7 7"* ]]
[[ -d cache/warpwatch/programs && ! -e home ]]
warpwatch run "$checkout/tests/programs/projects/lab" --device emulator

# shellcheck source=packaging/warpwatch.bash
source "$prefix/share/bash-completion/completions/warpwatch"
COMP_WORDS=(warpwatch run --sche) COMP_CWORD=2
_warpwatch "$prefix/bin/warpwatch" --sche run
[[ ${COMPREPLY[*]} == --schedule ]]
COMP_WORDS=(warpwatch export --view b) COMP_CWORD=3
_warpwatch "$prefix/bin/warpwatch" b --view
[[ ${COMPREPLY[*]} == "barrier banks" ]]
COMP_WORDS=(warpwatch run --std c++1) COMP_CWORD=3
_warpwatch "$prefix/bin/warpwatch" c++1 --std
[[ ${COMPREPLY[*]} == *c++17* ]]
