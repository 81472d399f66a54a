"""The `toolcrib` binary, pointed at scratch folders."""

import copy
import json
import os
import subprocess
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("TOOLCRIB_BIN") or REPOSITORY / "target/debug/toolcrib").resolve()
CACHE = Path(os.environ.get("TOOLCRIB_CACHE") or Path.home() / ".cache/toolcrib").resolve()

# Long enough for a debug build to compile an interpreter on a busy machine.
PATIENCE = 300

# Each of these could lead `connect` out of the scratch folders.
REDIRECTIONS = ("XDG_", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "APPDATA")

# The variable that each client sets in its agent's shell, and the name that the audit then uses.
AGENT_MARKS = {
    "CLAUDECODE": "claude-code",
    "CODEX_THREAD_ID": "codex",
    "GEMINI_CLI": "gemini-cli",
    "OPENCODE": "opencode",
    "AI_AGENT": None,  # Its value.
}


def inherited_environment():
    """A test is a person's terminal, even when an agent runs it."""
    return {
        key: value
        for key, value in os.environ.items()
        if not key.startswith(REDIRECTIONS) and key not in AGENT_MARKS
    }


def package_settings():
    """Where uv finds the user's index, which a scratch HOME would hide."""
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "uv/uv.toml"
    return {"UV_CONFIG_FILE": str(config)} if config.is_file() else {}


class Crib:
    def __init__(self, root, binary=BINARY):
        self.root = root
        self.binary = binary
        self.home = root / "library"
        self.skills = self.home / "skills"
        self.project = root / "project"
        self.user = root / "user"
        self.project.mkdir(parents=True)
        self.user.mkdir()
        self.home.mkdir(mode=0o700)
        (self.home / "config.toml").write_text('search_model = "none"\n')
        self.env = {
            **package_settings(),
            **inherited_environment(),
            "HOME": str(self.user),
            "TOOLCRIB_HOME": str(self.home),
            "TOOLCRIB_CACHE": str(CACHE),
            "TOOLCRIB_KEYRING": "off",
            # For homes that a test or the demo makes by itself.
            "HF_HUB_OFFLINE": "1",
        }
        self._started = []

    def with_env(self, **variables):
        """The same library, from another shell."""
        other = copy.copy(self)
        other.env = self.env | variables
        return other

    def as_agent(self, name="helper"):
        """The same library, from an agent's shell."""
        return self.with_env(AI_AGENT=name)

    def use_search_model(self):
        """Goes back to the product's own model, which the first use downloads into the cache."""
        config = self.home / "config.toml"
        config.write_text(config.read_text().replace('search_model = "none"\n', ""))
        self.allow_downloads()

    def allow_downloads(self):
        self.env["HF_HUB_OFFLINE"] = os.environ.get("HF_HUB_OFFLINE", "0")

    def raw(self, *words, stdin=None, cwd=None):
        """The finished process, without --json. `stdin` is text, or a value to send as JSON."""
        return subprocess.run(
            [self.binary, *map(str, words)],
            input=stdin if isinstance(stdin, str) else "" if stdin is None else json.dumps(stdin),
            capture_output=True,
            encoding="utf-8",
            env=self.env,
            cwd=cwd or self.project,
            timeout=PATIENCE,
        )

    def run(self, *words, stdin=None, code=0, cwd=None):
        """The value that --json prints. `code` is the exit status to insist on, or None for any."""
        done = self.raw("--json", *words, stdin=stdin, cwd=cwd)
        assert code in (None, done.returncode), (
            f"{words} exited with {done.returncode}\n{done.stdout[:6000]}\n{done.stderr[-2000:]}"
        )
        return json.loads(done.stdout)

    def refusal(self, *words, stdin=None):
        """The error of a command that must fail."""
        return self.run(*words, stdin=stdin, code=1)["error"]

    def diagnosis(self, name):
        """One of the checks of `doctor`."""
        checks = self.run("doctor", code=None)["checks"]
        (found,) = (check for check in checks if check["name"] == name)
        return found

    def shell(self, line):
        """What a line of bash prints, with `toolcrib` on its path. It must succeed."""
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", line],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            env={**self.env, "PATH": f"{self.binary.parent}{os.pathsep}{os.environ['PATH']}"},
            cwd=self.project,
            timeout=PATIENCE,
        )
        assert done.returncode == 0, f"{line}\n{done.stdout}\n{done.stderr}"
        return done.stdout

    def propose(self, spec, code=None):
        """The proposal for a spec, or for the file or folder at a path."""
        if isinstance(spec, Path):
            return self.run("propose", spec, code=code)
        return self.run("propose", "-", stdin=spec, code=code)

    def install(self, spec):
        proposal = self.propose(spec, code=0)
        return self.run("approve", proposal["id"], "--digest", proposal["digest"])

    def call(self, name, args=None):
        """The whole result, of a failed call too."""
        done = self.raw("--json", "call", name, "--args", "-", stdin=args or {})
        assert done.stdout, f"the call exited with {done.returncode}\n{done.stderr[-2000:]}"
        result = json.loads(done.stdout)
        assert done.returncode == (1 if result["status"] == "error" else 0), result
        return result

    def answer(self, name, args=None):
        """What a call that must succeed returns."""
        result = self.call(name, args)
        assert result["status"] == "success", result
        return result["result"]

    def error(self, name, args=None):
        """The error of a call that must fail."""
        result = self.call(name, args)
        assert result["status"] == "error", result
        return result["error"]

    def start(self, *words):
        """A running process, which is killed when the test ends."""
        process = subprocess.Popen(
            [self.binary, *map(str, words)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env=self.env,
            cwd=self.project,
        )
        self._started.append(process)
        return process

    def close(self):
        for process in self._started:
            with process:
                process.kill()
