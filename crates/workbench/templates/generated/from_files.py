"""Reads a file, or the text files in a folder, less those that are hidden or links."""

import os
from pathlib import Path

from toolcrib import ToolError, warn

SKIPPED = ("node_modules", "__pycache__", "venv", "target")


def text_of(file: Path) -> str | None:
    """None for a binary file."""
    with file.open("rb") as opened:
        data = opened.read(8192)
        is_utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
        if not is_utf16 and (b"\0" in data or data.startswith(b"%PDF")):
            return None
        data += opened.read()
    try:
        return data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        raise ToolError("DATA_FORMAT_ERROR", f"{file} is not UTF-8. Save it as UTF-8.") from None


def text_in_folder(file: Path) -> str | None:
    """One file that is refused does not stop the rest."""
    try:
        return text_of(file)
    except ToolError as error:
        warn(f"Left out a file: {error.message}")
        return None


def load(path: str) -> dict[str, str]:
    files, read = [Path(path)], text_of
    try:
        if files[0].is_dir():
            files, read = [], text_in_folder
            for folder, inner, names in os.walk(path):
                inner[:] = sorted(name for name in inner if name[0] != "." and name not in SKIPPED)
                found = (Path(folder, name) for name in sorted(names) if name[0] != ".")
                files += [file for file in found if not file.is_symlink() and file.is_file()]
        texts = {str(file): read(file) for file in files}
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise ToolError("INVALID_INPUT", f"There is no file or folder {path!r}.") from None
    if texts == {str(Path(path)): None}:
        raise ToolError("DATA_FORMAT_ERROR", f"{path} is not a text file.")
    return {name: text for name, text in texts.items() if text is not None}
