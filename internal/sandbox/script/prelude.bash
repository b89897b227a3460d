# Loaded through BASH_ENV, with one function per stand-in appended. A call starts no process:
# it sends NUL-separated fields to the sandbox, and prints the answer.
__sandbox_call() {
	local __socket __name __names __env=() __field __out __err
	eval '__names=(' '${!'{{A..Z},{a..z},_}'@}' ')'
	for __name in "${__names[@]}"; do
		if [[ ${!__name@a} == *x* ]]; then __env+=("$__name=${!__name}"); fi
	done

	exec {__socket}<>"/dev/tcp/127.0.0.1/$SANDBOX_PORT" || return 126
	printf '%s\0' "$SANDBOX_RUN" "$#" "$@" "${#__env[@]}" "${__env[@]}" >&"$__socket"
	IFS= read -rd '' -u "$__socket" __field
	if [[ $__field == stdin ]]; then
		IFS= read -rd '' __field
		printf '%s\0' "$__field" >&"$__socket"
		IFS= read -rd '' -u "$__socket" __field
	fi
	IFS= read -rd '' -u "$__socket" __out
	IFS= read -rd '' -u "$__socket" __err
	exec {__socket}>&-

	printf %s "$__out"
	printf %s "$__err" >&2
	return "${__field:-126}"
}
