#!/bin/sh
# Puts the standalone app beside this script in the desktop's menu, for this user.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}

# An Exec line is unescaped twice: as a string, then as a quoted argument.
program=$(printf %s "$here/ml-explorer" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')

mkdir -p "$data/applications" "$data/icons/hicolor/scalable/apps"
cp "$here/_internal/explorer/assets/icons/app.svg" "$data/icons/hicolor/scalable/apps/ml-explorer.svg"
{
    grep -v '^Exec=' "$here/ml-explorer.desktop"
    printf 'Exec="%s" %%f\n' "$program"
} >"$data/applications/ml-explorer.desktop"
echo "ML Explorer is in the menu. If you move this folder, run this again."
