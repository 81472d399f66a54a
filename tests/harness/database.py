"""Reaches behind the product's back, to read, damage, lock or age its records."""

import contextlib
import sqlite3

from harness.specs import read_files


def connect(crib, file="library.db"):
    return contextlib.closing(sqlite3.connect(crib.home / file, timeout=60))


def execute(crib, script):
    with connect(crib) as database:
        database.executescript(script)


def rows(crib, sql, file="library.db"):
    with connect(crib, file) as database:
        return database.execute(sql).fetchall()


@contextlib.contextmanager
def write_lock(crib):
    with connect(crib) as database:
        database.execute("BEGIN IMMEDIATE")
        yield
        database.rollback()


def holders(crib, text):
    """The home's files that hold the text in any letter case, their free pages included."""
    wanted = text.lower().encode()
    return sorted(name for name, data in read_files(crib.home).items() if wanted in data.lower())
