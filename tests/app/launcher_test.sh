#!/usr/bin/env bash
# How scripts/setup.sh installs, with stand-ins for the installers and for curl. PATH holds nothing
# that could reach a network. usage: launcher_test.sh CASE
set -euo pipefail
setup=$(dirname "$(readlink -f "$0")")/../../scripts/setup.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/bin"
for tool in bash cat chmod cksum cp dirname flock mkdir mv rm sed touch uname; do
  ln -s "$(command -v "$tool")" "$scratch/bin"
done

# `create --yes --prefix FOLDER ...`, which stops halfway if a file says so.
cat >"$scratch/installer" <<END
#!/bin/sh
mkdir "\$4" && echo "\${0##*/}" >>"$scratch/installs" && ! rm "$scratch/interrupt" 2>/dev/null
END
# The arguments of curl end in `--output FILE URL`.
cat >"$scratch/bin/curl" <<END
#!$BASH
cp "$scratch/installer" "\${*: -2:1}"
END
cat >"$scratch/install" <<END
#!$BASH
unset MAMBA_EXE CONDA_EXE WARPWATCH_ENVIRONMENTS
PATH="$scratch/bin" XDG_CACHE_HOME="$scratch/cache"
set -euo pipefail
source "$setup"
ensure_toolchain
END
chmod +x "$scratch"/{installer,install,bin/curl}
touch "$scratch/installs"

expect() {
  [[ $1 == *"$2"* ]] || { echo "expected '$2' in: $1" && exit 1; }
}
expect_installs() { expect "[$(paste -sd' ' "$scratch/installs")]" "[$1]"; }
try_install() { "$scratch/install" </dev/null 2>&1 && echo "status 0" || echo "status $?"; }
answer_in_a_terminal() { script -qec "'$scratch/install'" /dev/null <<<"$1" || true; }

InstallsOnceUnderTheXdgCache() {
  cp "$scratch/installer" "$scratch/bin/conda"
  expect "$(try_install)" "into $scratch/cache/warpwatch/environments/"
  expect "[$(try_install)]" "[status 0]"
  expect_installs conda
}

StartsAnInterruptedInstallAgain() {
  cp "$scratch/installer" "$scratch/bin/mamba"
  touch "$scratch/interrupt"
  expect "$(try_install)" $'run this again to retry.\nstatus 2'
  expect "$(try_install)" "interrupted"
  expect "[$(try_install)]" "[status 0]"
  expect_installs "mamba mamba"
}

DownloadsAnInstallerOnlyWhenToldTo() {
  expect "$(try_install)" "found no micromamba, mamba or conda"
  expect "$(answer_in_a_terminal n)" "nothing was downloaded"
  expect_installs ""
  expect "$(answer_in_a_terminal y)" "downloading the compiler"
  expect_installs micromamba
}

"$1"
