"""What the command line tells every benchmark."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

AGENT_MARKS = ("CLAUDECODE", "CODEX_THREAD_ID", "GEMINI_CLI", "OPENCODE", "AI_AGENT")


@dataclass(frozen=True)
class Options:
    binary: str
    scratch: Path
    quick: bool
    seed: int
    faults_per_tool: int
    idle_seconds: int = 0

    def rounds(self, full: int) -> int:
        return max(2, full // 10) if self.quick else full


def find_binary() -> str:
    binary = shutil.which(os.environ.get("TOOLCRIB_BIN", "toolcrib"))
    if binary is None:
        sys.exit("Set TOOLCRIB_BIN to a release build of toolcrib, or run scripts/bench.")
    os.environ["TOOLCRIB_KEYRING"] = "off"
    # A baseline must reach the loopback server as directly as Toolcrib does.
    os.environ["no_proxy"] = ",".join(
        filter(None, [os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), "127.0.0.1"])
    )
    # The benchmarks play the reviewer of their own scratch libraries, whoever starts them.
    for mark in AGENT_MARKS:
        os.environ.pop(mark, None)
    return binary
