# Sets up Wine for the scripts in this folder.
# shellcheck shell=bash

# shellcheck source=../../tools/scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../tools/scripts/common.sh"

export WINEDEBUG=${WINEDEBUG:--all} WINEPREFIX=${WINEPREFIX:-$root/build/wine}
export WINEPATH=${WINEPATH-Z:$windows_cache/prefix/bin}       # It has FFmpeg and the DLLs.
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe=" # Or Wine would open dialogs, and add to the desktop's menus.
export LC_ALL=C.UTF-8                                         # Wine decodes arguments and file names by the locale.
