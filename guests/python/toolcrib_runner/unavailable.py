"""Says what the WebAssembly sandbox lacks, and what to use in its place."""

import os
import sys

from toolcrib_runner.environment import SANDBOXED

USE_NATIVE = "Use the native-python runtime for this."
_USE_CONNECTIONS = (
    "A tool can connect to a server by its name: over HTTP with `permissions.net`, or with "
    "`permissions.tcp` for other protocols, where it also sees the server's certificate."
)
# What libpq says when the kernel refuses it a socket.
_NO_SOCKET = "could not create socket"
_USE_TCP = 'Grant the server with `permissions: {tcp: ["HOST:PORT"]}`.'
# What CPython says of a number that its C code cannot hold.
_TOO_LARGE = ("to C ssize_t", "to C long", "index-sized integer", "<= sys.maxsize")
_USE_SMALLER = "Keep it below 2**31, or use the native-python runtime."
_ADVICE = {
    "bz2": "gzip, zlib and zipfile work. For bzip2, use the native-python runtime.",
    "lzma": "gzip, zlib and zipfile work. For xz, use the native-python runtime.",
}
_FUNCTIONS = {
    *(f"os.{name}" for name in ("chown", "dup2", "execv", "fork", "getgid", "getlogin", "getuid")),
    *(f"os.{name}" for name in ("geteuid", "getloadavg", "kill", "statvfs", "umask", "waitpid")),
    *("shutil.disk_usage", "signal.alarm", "signal.setitimer", "socket.AF_UNIX"),
}
# Well-known packages that are imported by another name.
_PACKAGES = {
    "Crypto": "pycryptodome",
    "MySQLdb": "mysqlclient",
    "OpenSSL": "pyOpenSSL",
    "PIL": "pillow",
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python-headless",
    "dateutil": "python-dateutil",
    "dns": "dnspython",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "fitz": "pymupdf",
    "frontmatter": "python-frontmatter",
    "git": "GitPython",
    "github": "PyGithub",
    "jose": "python-jose",
    "jwt": "PyJWT",
    "markdown_it": "markdown-it-py",
    "pptx": "python-pptx",
    "psycopg2": "psycopg2-binary",
    "serial": "pyserial",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "slugify": "python-slugify",
    "yaml": "PyYAML",
}
_USED_BY_MULTIPROCESSING = {"os.pipe", "os.WNOHANG"}


class UnavailableError(Exception):
    """A feature that the sandbox lacks."""

    def __init__(self, feature: str, suggestion: str = USE_NATIVE) -> None:
        super().__init__(f"{feature} not available in the WebAssembly sandbox.")
        self.suggestion = suggestion


class NetworkFeatureError(UnavailableError, OSError):
    """What no runtime's sockets can do. An OSError, so that libraries which only probe carry on."""

    def __init__(self, action: str) -> None:
        OSError.__init__(self, f"A tool cannot {action}.")
        self.suggestion = _USE_CONNECTIONS


class NoThreadsError(UnavailableError, RuntimeError):
    """A RuntimeError, as Python raises when it cannot start a thread."""


def explain(error: BaseException) -> tuple[str, str] | None:
    """Gives a message and a suggestion if `error` means that something is not there to use."""
    if isinstance(error, UnavailableError):
        return str(error), error.suggestion
    if SANDBOXED and isinstance(error, ImportError) and (module := _native_module(error)):
        return f"{module} is native code, which the WebAssembly sandbox cannot run.", USE_NATIVE
    if isinstance(error, ModuleNotFoundError) and error.name:
        return _explain_import(error.name)
    if type(error).__name__ == "ZoneInfoNotFoundError" and error.args:
        return _explain_zone(str(error.args[0]))
    if not SANDBOXED and any(isinstance(a, str) and _NO_SOCKET in a for a in error.args):
        return f"Native code was refused a socket: {error}".strip(), _USE_TCP
    if SANDBOXED and isinstance(error, OverflowError | ValueError) and _is_too_large(error):
        return f"{error} (a size or an index has 32 bits in the WebAssembly sandbox).", _USE_SMALLER
    if SANDBOXED and isinstance(error, AttributeError):
        name = f"{getattr(error.obj, '__name__', '')}.{error.name}"
        if name in _FUNCTIONS:
            return f"{name} is not available in the WebAssembly sandbox.", USE_NATIVE
        if name in _USED_BY_MULTIPROCESSING:
            return "Processes and pipes are not available in the WebAssembly sandbox.", USE_NATIVE
    return None


def missing_imports(names: list[str]) -> list[str]:
    """Says what to do about the top-level modules that nothing provides. The checks call this."""
    from importlib.util import find_spec

    missing = [name for name in names if name not in sys.modules and find_spec(name) is None]
    standard = [name for name in missing if name in sys.stdlib_module_names]
    advice = [" ".join(found) for found in map(_explain_import, standard) if found]
    if others := [name for name in missing if name not in standard]:
        packages = ", ".join(_PACKAGES.get(name, name) for name in others)
        advice.append(
            f"It imports {', '.join(others)}, which nothing provides. "
            f"Add `dependencies: [{packages}]`, or its own file under `files`."
        )
    return advice


def _explain_zone(message: str) -> tuple[str, str]:
    from difflib import get_close_matches
    from zoneinfo import available_timezones

    names = {name.lower(): name for name in available_timezones()}
    nearest = get_close_matches(message.partition(" key ")[2].lower(), names, 1, 0.8)
    example = names[nearest[0]] if nearest else "America/New_York"
    return f"{message}.", f"Give an IANA name in its exact case, such as {example}."


def _is_too_large(error: Exception) -> bool:
    texts = [text for text in error.args if isinstance(text, str)]
    return any(words in text for text in texts for words in _TOO_LARGE)


def _native_module(error: ImportError) -> str | None:
    """The module that was not found, if the host left a mark in place of its native file."""
    module = ".".join(filter(None, (error.name, getattr(error, "name_from", None))))
    return module if os.path.exists(f"/packages/{module.replace('.', '/')}.native") else None


def _explain_import(module: str) -> tuple[str, str] | None:
    package = module.partition(".")[0]
    if package != module and package in sys.modules:
        return None
    if package not in sys.stdlib_module_names:
        return (
            f"No module named {package!r}.",
            f"If it comes from a package, add `dependencies: [{_PACKAGES.get(package, package)}]`. "
            "If it is the tool's own, add its file under `files`.",
        )
    if not SANDBOXED:
        return None
    name = package.lstrip("_")
    message = f"The module {name} is not available in the WebAssembly sandbox."
    return message, _ADVICE.get(name, USE_NATIVE)
