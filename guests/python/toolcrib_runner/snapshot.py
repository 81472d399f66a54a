"""Prepares the interpreter whose memory becomes the WebAssembly guest, or a snapshot of it."""

import atexit
import gc
import importlib
import io
import linecache
import logging
import mimetypes
import os
import pkgutil
import sys
import time
import zoneinfo
from importlib.machinery import SourceFileLoader, SourcelessFileLoader
from typing import Any

import toolcrib
import toolcrib_runner
from toolcrib import _host
from toolcrib_runner import environment, jobs, patches, preloading, warming

STDLIB = "/python"

# Imported here, these cost a call nothing. The others are read from STDLIB when a tool asks.
PRELOADED = """
    __future__ _strptime abc annotationlib argparse array ast asyncio base64 binascii bisect
    calendar cmath collections collections.abc colorsys concurrent.futures.thread configparser
    contextlib copy csv dataclasses datetime decimal difflib email.message email.parser email.utils
    encodings.ascii encodings.cp1252 encodings.cp437 encodings.idna encodings.latin_1
    encodings.unicode_escape encodings.utf_16 encodings.utf_16_be encodings.utf_16_le
    encodings.utf_8_sig enum fnmatch fractions functools glob graphlib gzip hashlib heapq hmac html
    html.parser http.client importlib.util inspect io ipaddress itertools json logging math
    mimetypes numbers operator pathlib pickle pprint queue random re secrets select selectors shlex
    shutil socket ssl statistics string struct subprocess tempfile textwrap threading time tomllib
    traceback types typing unicodedata unittest unittest.mock urllib.parse urllib.request uuid
    warnings weakref xml.etree.ElementTree zipfile zlib zoneinfo _colorize _suggestions
"""
# Enough for the interpreter to specialise the call path, which it would otherwise write to.
_REHEARSALS = 100
_RESERVE = 512 * 1024

_ballast: list[object] = []


def prepare() -> None:
    environment.building = True
    patches.install(patches.IN_SANDBOX)
    logging.Formatter.converter = time.localtime
    for name in PRELOADED.split():
        importlib.import_module(name)
    # The guest's own sources are not in the file system that a job sees.
    for package in (toolcrib, toolcrib_runner):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if module.name != "toolcrib_runner.forking":
                importlib.import_module(module.name)

    zoneinfo.reset_tzpath([f"{STDLIB}/zone-data"])
    # Its first use would otherwise look for tables in folders that no tool is granted.
    mimetypes.init()
    sys.dont_write_bytecode = True
    os.environ.clear()
    environment.standard_path[:] = [STDLIB]
    _open_streams()
    for number in range(_REHEARSALS):
        warming.rehearse({"env": {"ROUND": str(number)}})
    gc.unfreeze()
    # The end of each call would otherwise have to.
    atexit.unregister(logging.shutdown)

    _point_at_bytecode()
    environment.enter({})
    environment.building = False
    sys.path_importer_cache.clear()
    linecache.clearcache()
    jobs.reserve.append(bytes(_RESERVE))
    gc.collect()
    _fill_heap_gaps()
    gc.freeze()


def preload(job: dict[str, Any]) -> dict[str, object]:
    """The `preload` job, after which the host takes its snapshot."""
    report = preloading.preload(job, lambda: _host.ask("readings"))
    gc.collect()
    _fill_heap_gaps()
    gc.freeze()
    return report


def _point_at_bytecode() -> None:
    """A job's standard library has no sources, and some packages load a module of it again."""
    for module in list(sys.modules.values()):
        spec = getattr(module, "__spec__", None)
        if spec and isinstance(spec.loader, SourceFileLoader) and spec.origin.startswith(STDLIB):
            spec.origin += "c"
            spec.loader = module.__loader__ = SourcelessFileLoader(spec.name, spec.origin)


def _open_streams() -> None:
    """Output goes out line by line, so that a tool which is stopped leaves its logs behind."""
    streams: dict[str, object] = {"stdin": io.TextIOWrapper(io.BytesIO(), "utf-8")}
    for name, descriptor in (("stdout", 1), ("stderr", 2)):
        buffer = io.BufferedWriter(io.FileIO(descriptor, "w", closefd=False), 8192)
        streams[name] = io.TextIOWrapper(buffer, "utf-8", "backslashreplace", line_buffering=True)
    for name, stream in streams.items():
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)


def _fill_heap_gaps() -> None:
    """Uses up the holes that importing left in the heap.

    Otherwise a call's objects land all over it, and each page that they touch has to be copied.
    With the holes gone they lie side by side at its end.
    """
    slots: list[object] = [None] * 40_000
    _ballast.append(slots)
    end = max(map(id, gc.get_objects()))
    index = 0
    for size in (4096, 1024, 512, *range(256, 1, -8), 2, 0):
        beyond = 0
        # The allocator may serve a few from the end before it returns to the holes.
        while beyond < 16 and index < len(slots):
            slots[index] = filler = bytes(size) if size else object()
            index += 1
            beyond = beyond + 1 if id(filler) > end else 0
