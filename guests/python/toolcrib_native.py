"""The native runtime's entry point: `python -I toolcrib_native.py` runs one job.

It reads the job as a line of standard input. On standard output it writes a `{"request": ...}`
line for each request, whose reply is the next input line, and at last an `{"outcome": ...}` line.
"""

import _thread
import gc
import os
import sys


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]

    standard_path = list(sys.path)
    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
    from toolcrib import _host
    from toolcrib_runner import environment, jobs, patches, renaming

    environment.standard_path[:] = standard_path
    patches.install(patches.NATIVE)
    renaming.install()
    if sys.argv[1:] == ["--fork-server"]:
        from toolcrib_runner import forking

        forking.serve()

    # The protocol moves to private descriptors, out of the way of the tool and its children.
    incoming = os.fdopen(os.dup(0), "rb")
    outgoing = os.dup(1)
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    turn = _thread.allocate_lock()

    def send(kind: str, text: str) -> None:
        # With no file object, the end of a call cannot take this for one that the tool left open.
        rest = memoryview(f'{{"{kind}":{text}}}\n'.encode())
        while rest:
            rest = rest[os.write(outgoing, rest) :]

    def receive() -> str:
        line = incoming.readline()
        if not line:
            # The host is gone, so nobody is left to report to.
            os._exit(1)
        return line.decode()

    def exchange(request: str) -> str:
        with turn:
            send("request", request)
            return receive()

    _host.connect(exchange)
    # The end of a call looks only through what was made after this.
    gc.freeze()
    outcome = jobs.run(receive(), b"")
    with turn:
        # The host reads the logs to their end, and so need not wait for this process to be gone.
        os.closerange(1, 3)
        send("outcome", outcome)
        # The host measures the process before it lets go.
        incoming.read()
        os._exit(0)


if __name__ == "__main__":
    main()
