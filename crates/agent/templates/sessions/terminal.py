"""Runs each command that it is sent in one bash, whose standard input is what the agent types."""

import codecs
import os
import select
import subprocess
from contextlib import suppress

import toolcrib

# Commands come on one pipe of their own, and their exit statuses go back on another.
LOOP = 'while IFS= read -r -d "" __code <&{0}; do eval "$__code" {0}<&- {1}>&-; echo $? >&{1}; done'
QUIET_S = 1.0


def session() -> None:
    (orders, to_orders), (statuses, to_statuses) = os.pipe(), os.pipe()
    shell = subprocess.Popen(
        ["bash", "-c", LOOP.format(orders, to_statuses)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        pass_fds=(orders, to_statuses),
        cwd=os.environ["PROJECT"],
        env={**os.environ, "AI_AGENT": "toolcrib"},
    )
    assert shell.stdin and shell.stdout
    os.close(to_statuses)
    printed, decoder = shell.stdout.fileno(), codecs.getincrementaldecoder("utf-8")("replace")
    state, output, prompts = "ready", "", False
    while True:
        order = toolcrib.call("session", {"state": state, "output": output})
        if "code" in order:
            os.write(to_orders, order["code"].replace("\0", "").encode() + b"\0")
        if "input" in order:
            os.write(shell.stdin.fileno(), order["input"].encode() + b"\n")
        prompts = prompts and not order
        ready = select.select([printed, statuses], [], [], QUIET_S)[0]
        if printed in ready:
            if not (data := os.read(printed, 1 << 16)):
                break
            state, output, prompts = "running", decoder.decode(data), not data.endswith(b"\n")
        elif ready:
            if not (status := os.read(statuses, 16).decode().strip()):
                break
            state, output = "ready", "" if status == "0" else f"[exit status {status}]\n"
        else:
            # A line left open, and then silence, is how a prompt looks.
            state, output = "waits_for_input" if prompts else "running", ""
    with suppress(subprocess.TimeoutExpired):
        if last := shell.wait(QUIET_S):
            toolcrib.call("session", {"output": f"[exit status {last}]\n"})
