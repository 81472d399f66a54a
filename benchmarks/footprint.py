"""How much memory a server takes, with every process under it. Only Linux tells this."""

import contextlib
from pathlib import Path


def megabytes(pid: int, file: str, field: str) -> float:
    lines = Path(f"/proc/{pid}/{file}").read_text().splitlines()
    sizes = (int(line.split()[1]) for line in lines if line.startswith(f"{field}:"))
    return sum(sizes) * 1024 / 1e6


def process_tree(pid: int) -> list[int]:
    tree = [pid]
    for parent in tree:
        for children in Path(f"/proc/{parent}/task").glob("*/children"):
            # Threads and processes may end while they are read, here and below.
            with contextlib.suppress(OSError):
                tree.extend(map(int, children.read_text().split()))
    return tree


def memory_files(pid: int) -> dict[int, float]:
    """The megabytes of each file that lives in memory, by inode. Unmapped, they are in no size."""
    sizes = {}
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(OSError):
            if str(link.readlink()).startswith("/memfd:"):
                status = link.stat()
                sizes[status.st_ino] = status.st_blocks * 512 / 1e6
    return sizes


def held_megabytes(pid: int) -> float:
    """The sum of proportional set sizes, in which a page that processes share counts once."""
    total = 0.0
    files: dict[int, float] = {}
    for member in process_tree(pid):
        with contextlib.suppress(OSError):
            total += megabytes(member, "smaps_rollup", "Pss")
            total -= megabytes(member, "smaps_rollup", "Pss_Shmem")
            files |= memory_files(member)
    return total + sum(files.values())


def peak_megabytes(pid: int) -> float:
    """The most that this one process has had resident."""
    return megabytes(pid, "status", "VmHWM")
