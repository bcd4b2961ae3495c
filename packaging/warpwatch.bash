# shellcheck shell=bash
# Completion for bash. Options come from --help, so they cannot fall out of date.

_warpwatch() {
  local program=$1 word=$2 previous=$3 commands command=() words
  commands=$("$program" --help | sed -n '/^SUBCOMMANDS/,$s/^  \([a-z][a-z]*\) .*/\1/p')
  grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands" && command=("${COMP_WORDS[1]}")
  case $previous in
    --device) words="auto gpu recorded emulator" ;;
    --schedule) words="mixed in-order reversed" ;;
    --probes) words="all blocks none" ;;
    --view) words="barrier divergence banks streams memory sectors grid thread" ;;
    --theme) words="dark light" ;;
    --lang) words="en zh" ;;
    -o | --json | -I) words="" ;;
    *)
      if [[ $word == -* ]]; then
        words=$("$program" "${command[@]}" --help | grep -oE -- '--[a-z][a-z-]+')
      else
        words=$("$program" lessons | grep -oE '^[a-z-]+')
        ((COMP_CWORD > 1)) || words+=" $commands"
      fi
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _warpwatch warpwatch
