# Runs a command on the masters, with no proxy.
set -euo pipefail
source "$(dirname -- "$0")/library.sh"

safe_mode=//sys/@config/enable_safe_mode

# Read-only masters refuse even a write that changes nothing, so the flag is read first.
case $MASTERS_COMMAND in
  freeze) freeze ;;
  thaw) thaw ;;
  enable-safe-mode) is_true "$safe_mode" || yt set "$safe_mode" %true ;;
  disable-safe-mode) ! is_true "$safe_mode" || yt set "$safe_mode" %false ;;
  *) fail "Unknown command $MASTERS_COMMAND." ;;
esac
