# shellcheck shell=bash
# Installs the dependencies and builds the checkout. Sourced by ./warpwatch, tests/run and .ci/run.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build${WARPWATCH_PRESET:+/$WARPWATCH_PRESET}
# Outside the checkout, because conda's compilers break in a path with a space.
environments=${WARPWATCH_ENVIRONMENTS:-${XDG_CACHE_HOME:-$HOME/.cache}/warpwatch/environments}

say() { printf 'warpwatch: %s\n' "$*" >&2; }

fail() {
  say "$*"
  exit 2
}

download_micromamba() {
  local url=https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-64
  local answer target=$environments/micromamba
  say "found no micromamba, mamba or conda on PATH to install the dependencies with."
  [[ -t 0 ]] || fail "install one of them, or run this in a terminal to have micromamba fetched."
  read -r -p "Download micromamba (about 20 MB) from $url? [y/N] " answer
  [[ $answer == [yY]* ]] || fail "nothing was downloaded."
  if command -v curl >/dev/null; then
    curl --fail --location --progress-bar --output "$target.part" "$url"
  else
    wget --output-document "$target.part" "$url"
  fi || fail "could not download micromamba; install it yourself and run this again."
  chmod +x "$target.part"
  mv "$target.part" "$target"
}

# Sets `installer`.
find_installer() {
  for installer in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" "$environments/micromamba"; do
    command -v "$installer" >/dev/null && return
  done
  download_micromamba
}

# install_packages FOLDER DESCRIPTION PACKAGE... does nothing if FOLDER is a finished install.
install_packages() {
  local folder=$1 description=$2
  shift 2
  [[ -e $folder/.complete ]] && return
  [[ $(uname -sm) == "Linux x86_64" ]] || fail "Warpwatch needs Linux on x86-64."
  [[ $environments != *[[:space:]]* ]] ||
    fail "the compilers cannot live in '$environments'; set WARPWATCH_ENVIRONMENTS to a path with no space."

  mkdir -p "$environments"
  (
    flock 9
    [[ -e $folder/.complete ]] && exit
    find_installer
    if [[ -e $folder ]]; then
      say "an earlier install was interrupted; starting it again."
      rm -rf "$folder"
    fi
    say "downloading $description from conda-forge into $folder"
    "$installer" create --yes --prefix "$folder" --override-channels --channel conda-forge \
      "$@" >&2 || fail "the install failed; run this again to retry."
    touch "$folder/.complete"
  ) 9>"$environments/lock" || exit
}

# Prints the packages of an environment file. `env create` would read the file itself, but it
# differs between installers and their versions.
packages_in() { sed -n '/^dependencies:/,$s/^ *- //p' "$1"; }

# ensure_environment FILE DESCRIPTION sets `environment` to a finished install of FILE.
# The folder is named after the file's content, so a changed file gets a fresh one.
ensure_environment() {
  local file=$1 description=$2 checksum packages
  checksum=$(cksum <"$file")
  environment=$environments/${checksum%% *}
  mapfile -t packages < <(packages_in "$file")
  install_packages "$environment" "$description, as listed in $file," "${packages[@]}"
}

# Sets `toolchain`.
ensure_toolchain() {
  ensure_environment "$root/environment.yml" \
    "the compiler, nvcc, Dear ImGui and fonts (2.2 GB unpacked)"
  toolchain=$environment
}

# Sets `test_tools`.
ensure_test_tools() {
  ensure_environment "$root/tests/environment.yml" \
    "the test libraries, linters and a software OpenGL (1 GB unpacked)"
  test_tools=$environment
}

# Sets `web_tools`.
ensure_web_tools() {
  ensure_environment "$root/web/environment.yml" "Emscripten and Node.js (2 GB unpacked)"
  web_tools=$environment
}

# configure [CMAKE_OPTION...]
configure() {
  local stamp=$build/.configured-with
  if [[ -e $stamp && $(<"$stamp") != "$toolchain $root" ]]; then
    rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles" "$stamp"
  fi
  PATH=$toolchain/bin:$PATH "$toolchain/bin/cmake" -S "$root" -B "$build" -G Ninja \
    --log-level=WARNING ${WARPWATCH_PRESET:+--preset "$WARPWATCH_PRESET"} \
    -DCMAKE_MAKE_PROGRAM="$toolchain/bin/ninja" \
    -DCMAKE_CXX_COMPILER="$toolchain/bin/x86_64-conda-linux-gnu-g++" \
    -DCMAKE_PREFIX_PATH="$toolchain" -DCMAKE_BUILD_RPATH="$toolchain/lib" \
    -DCUDAToolkit_ROOT="$toolchain" "$@" >&2 || fail "CMake could not configure the build."
  printf '%s' "$toolchain $root" >"$stamp"
}

# build_target NAME is silent when nothing is stale.
build_target() {
  local ninja=("$toolchain/bin/ninja" -C "$build")
  [[ $("${ninja[@]}" -n "$1" 2>&1) == *"no work to do"* ]] && return
  say "building..."
  PATH=$toolchain/bin:$PATH flock "$build" "${ninja[@]}" -j "$(nproc)" "$1" >&2 ||
    fail "the build failed."
}

# build_product [TARGET]
build_product() {
  local stamp=$build/.configured-with
  ensure_toolchain
  [[ -e $stamp && $(<"$stamp") == "$toolchain $root" ]] || configure
  build_target "${1:-product}"
}

# build_tests [CMAKE_OPTION...]
build_tests() {
  ensure_toolchain
  ensure_test_tools
  ensure_web_tools
  ensure_environment "$root/tests/firefox.yml" "Firefox"
  local firefox=$environment/bin/firefox
  ensure_environment "$root/tests/cuda-12.yml" "CUDA 12 (1 GB unpacked)"
  configure -DWARPWATCH_TESTS=ON -DWARPWATCH_TEST_TOOLS="$test_tools" \
    -DWARPWATCH_NODE="$web_tools/bin/node" -DWARPWATCH_FIREFOX="$firefox" \
    -DWARPWATCH_NVCC_12="$environment/bin/nvcc" "$@"
  build_target all
  "$root/scripts/build-page" "$build"
}
