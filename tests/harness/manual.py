"""The code blocks of the manual's pages."""

import re

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def blocks(page, language):
    """The text of each of a page's blocks in that language."""
    return [text for named, text in BLOCK.findall(page) if named == language]


def save_files(page, folder):
    """Saves each block whose first line is a comment with a file's name, as a reader would."""
    for _, text in BLOCK.findall(page):
        if named := re.match(r"# (\S+\.(?:yaml|py))\n", text):
            (folder / named[1]).write_text(text)
