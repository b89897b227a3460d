# Shows that a server starts, and writes a master's reign to REIGN_FILE.
set -euo pipefail
source "$(dirname -- "$0")/library.sh"

"$SERVER_BINARY" --version

# A master without this flag has an unknown reign, which is no failure.
reign='(current_reign"?[[:space:]]*=|Current Reign:)[[:space:]]*[0-9]{1,18}'
if [[ -n ${REIGN_FILE:-} ]] && info=$("$SERVER_BINARY" --compatibility-info 2>&1) && [[ $info =~ $reign ]]; then
  printf '%s\n' "${BASH_REMATCH[0]}" >"$REIGN_FILE"
fi
