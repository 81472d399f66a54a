# Runs each piece of code that it is sent in one shell. `input QUESTION` prints a line that the agent types.
input() {
  toolcrib call session "$(jq -n --arg asked "$*" '{output: $asked, state: "waits_for_input"}')" | jq -r .input
}

__interactive=1
: >/scratch/.printed
# `exit` and `set -e` end only this subshell, so what was printed can still be sent.
(
  while true; do
    __code=$(toolcrib call session "$(jq -Rs '{output: ., state: "ready"}' </scratch/.printed)" | jq -r .code)
    # Testing the status of `eval` would turn `set -e` off within it, so the code's own last line takes the status.
    # Code that leaves a here-document open would take that line for text.
    __status=
    if bash -n -c "{ $__code"$'\n}'; then __code+=$'\n\n{ __status=$?; } 2>/dev/null'; fi
    eval "$__code" >|/scratch/.printed 2>&1
    __status=${__status:-$?}
    if [ "$__status" != 0 ]; then echo "[exit status $__status]" >>/scratch/.printed; fi
  done 2>/dev/null # `set -x` traces this loop too.
) >/scratch/.last 2>&1
__status=$?
if [ "$__status" != 0 ]; then echo "[exit status $__status]" >>/scratch/.last; fi
toolcrib call session "$(cat /scratch/.printed /scratch/.last | jq -Rs '{output: .}')"
