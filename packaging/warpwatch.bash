# shellcheck shell=bash
# Completion for bash. Options and their choices come from --help, so they cannot fall out of date.

_warpwatch() {
  local program=$1 word=$2 previous=$3 commands command=() words
  commands=$("$program" --help | sed -n '/^SUBCOMMANDS/,$s/^  \([a-z][a-z]*\) .*/\1/p')
  grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands" && command=("${COMP_WORDS[1]}")
  local help choices
  help=$("$program" "${command[@]}" --help)
  # As in "--theme dark|light".
  choices=$(grep -oE -- '--[a-z-]+ [a-z0-9+-]+(\|[a-z0-9+-]+)+' <<<"$help" | awk -v option="$previous" '$1 == option { print $2 }')
  if [[ $choices ]]; then
    words=${choices//|/ }
  elif [[ $previous =~ ^(-o|--json|-I|-L)$ ]]; then
    words=""
  elif [[ $word == -* ]]; then
    words=$(grep -oE -- '--[a-z][a-z-]+' <<<"$help")
  else
    words=$("$program" lessons | grep -oE '^[a-z-]+')
    ((COMP_CWORD > 1)) || words+=" $commands"
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _warpwatch warpwatch
