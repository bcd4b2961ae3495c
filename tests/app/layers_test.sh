#!/usr/bin/env bash
# Data flows one way: a folder includes only from those that come before it.
cd "$(dirname "$0")/../.." || exit
status=0
refuse() { ! grep -rnE "#include [\"<]($2)" "$1" || status=1; }
refuse trace 'analysis/|capture/|viz/|app/'
refuse analysis 'capture/|viz/|app/'
refuse capture 'viz/|app/'
refuse viz 'capture/|app/|imgui'
exit "$status"
