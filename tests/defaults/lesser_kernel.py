"""Runs a program as if the kernel offered less: `lesser_kernel.py LACK,LACK PROGRAM ARGS...`."""

import ctypes
import errno
import os
import platform
import shlex
import struct
import sys

CALLS = {
    "x86_64": {"clone": 56, "unshare": 272, "mount": 165, "pivot_root": 155, "seccomp": 317},
    "aarch64": {"clone": 220, "unshare": 97, "mount": 40, "pivot_root": 41, "seccomp": 277},
}.get(platform.machine())
CLONE3, LANDLOCK_CREATE_RULESET, LANDLOCK_RESTRICT_SELF = 435, 444, 446
NEWER_MOUNT_CALLS = [428, 429, 430, 442]
CLONE_NEWUSER = 0x10000000

LOAD, IF_EQUAL, IF_ANY_BIT, RETURN = 0x20, 0x15, 0x45, 0x06
ALLOW, ERRNO = 0x7FFF0000, 0x50000
NUMBER, FIRST_ARGUMENT = 0, 16
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER = 22, 38, 2


def refuse(call, code, flag=None):
    """Instructions that answer a call with an error, where 0 is a success that did nothing."""
    test = [(LOAD, 0, 0, FIRST_ARGUMENT), (IF_ANY_BIT, 0, 1, flag)] if flag else []
    rest = [*test, (RETURN, 0, 0, ERRNO | code)]
    return [(LOAD, 0, 0, NUMBER), (IF_EQUAL, 0, len(rest), call), *rest]


def rules(lack):
    match lack:
        case "namespaces":
            # A filter cannot see the flags of clone3, and its callers fall back on clone.
            yield refuse(CLONE3, errno.ENOSYS)
            yield refuse(CALLS["clone"], errno.EPERM, CLONE_NEWUSER)
            yield refuse(CALLS["unshare"], errno.EPERM, CLONE_NEWUSER)
        case "mounts":
            # Ubuntu 24.04 lets a namespace be made, and gives it no capabilities.
            for call in (CALLS["mount"], CALLS["pivot_root"], *NEWER_MOUNT_CALLS):
                yield refuse(call, errno.EACCES)
        case "landlock":
            yield refuse(LANDLOCK_CREATE_RULESET, errno.ENOSYS)
        case "seccomp":
            yield refuse(CALLS["seccomp"], errno.ENOSYS)
        case "enforcement":
            yield refuse(LANDLOCK_RESTRICT_SELF, 0)
        case _:
            raise ValueError(lack)


def has_landlock():
    return (
        sys.platform == "linux" and ctypes.CDLL(None).syscall(LANDLOCK_CREATE_RULESET, 0, 0, 1) > 0
    )


def without(crib, *lacks):
    """The same library, on a machine that lacks these."""
    other = crib.with_env()
    other.binary = crib.root / "-".join(["toolcrib-without", *lacks])
    words = [sys.executable, "-I", "-S", __file__, ",".join(lacks), str(crib.binary)]
    other.binary.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
    other.binary.chmod(0o755)
    return other


def main():
    steps = [step for lack in sys.argv[1].split(",") for rule in rules(lack) for step in rule]
    steps.append((RETURN, 0, 0, ALLOW))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    prctl = ctypes.CDLL(None).prctl
    assert prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0
    assert prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program, 0, 0) == 0
    os.execv(sys.argv[2], sys.argv[2:])


if __name__ == "__main__":
    main()
