"""All that a folder holds, as a value to compare."""

import os
import stat


def tree(folder, modes=True):
    """For each path: a file's bytes, a link's target or None for a folder, and its mode."""
    found = {}
    for parent, folders, files in os.walk(folder):
        for path in (folder / parent / name for name in folders + files):
            mode = path.lstat().st_mode
            if stat.S_ISLNK(mode):
                content = os.readlink(path)
            else:
                content = None if stat.S_ISDIR(mode) else path.read_bytes()
            name = path.relative_to(folder).as_posix()
            found[name] = (content, stat.filemode(mode)) if modes else content
    return found
