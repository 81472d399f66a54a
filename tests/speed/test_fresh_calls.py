"""A call of a tool that imports packages inherits nothing from the calls before it."""

import time

import pytest
from speed.importers import Importers

KEEPER = """
    import functools
    from random import getrandbits

    notes = []

    @functools.cache
    def remembered(text):
        return text

    def draw():
        return getrandbits(64)
"""
CODE = """
    import builtins, datetime, gc, json, os, random, secrets, sys, tempfile, time, uuid
    import keeper

    keeper.notes.append("loaded")
    LOADED_AT = time.time()

    def memory(text):
        holders = [builtins, json, keeper, json.JSONEncoder]
        marks = [getattr(holder, "mark", None) for holder in holders]
        for holder in holders:
            holder.mark = text
        found = [keeper.remembered.cache_info().currsize, os.environ.get("MARK"), text in sys.path]
        keeper.remembered(text)
        os.environ["MARK"] = text
        sys.path.append(text)
        keeper.notes.append(text)
        return {"marks": marks, "found": found, "notes": keeper.notes}

    def arguments(text):
        gc.unfreeze()
        held = gc.get_referents(*gc.get_objects())
        gc.freeze()
        held += gc.get_referents(*(one for one in held if type(one) is dict))
        mark = text[:8]
        texts = {one for one in held if type(one) is str and mark in one}
        return sorted({one[one.index(mark):][:len(text)] for one in texts} - {mark})

    def files(text):
        before = os.listdir(tempfile.gettempdir())
        with open(os.path.join(tempfile.gettempdir(), "left"), "w") as file:
            file.write(text)
        return before

    def randomness(text):
        drawn = [random.getrandbits(64), keeper.draw(), secrets.token_hex(), uuid.uuid4()]
        return [*map(str, drawn), os.urandom(8).hex(), tempfile.mkdtemp()]

    def clock(text):
        return [LOADED_AT, time.time(), datetime.datetime.now().timestamp()]

    def zone(text):
        return [time.localtime(0).tm_hour, datetime.datetime.fromtimestamp(0).hour]

    def variable(text):
        return os.environ.get(text)

    def read(text):
        with open(text) as file:
            return file.read()

    def subject(text):
        action, _, rest = text.partition(" ")
        return globals()[action](rest) if action in globals() else None
"""
NUMPY = """
    import numpy
    import numpy.random

    def subject(text):
        return [*numpy.random.bytes(8), *numpy.random.default_rng().bytes(8)]
"""


@pytest.fixture(scope="module")
def keeper(index):
    return index.publish("keeper", {"keeper.py": KEEPER})


@pytest.fixture(scope="module")
def plain(tools, keeper):
    return tools.install(CODE, keeper)


@pytest.fixture(scope="module")
def granted(tools, keeper):
    """The same imports as `plain`, with a folder and a secret."""
    tools.crib.run("secret", "set", "API_KEY", stdin="made-up-key-7731")
    hosts = ["127.0.0.1:9"]
    permissions = {"read": ["$PROJECT"], "net": hosts, "secrets": {"API_KEY": hosts}}
    return tools.install(CODE, keeper, permissions=permissions)


def test_no_change_to_a_module_lasts_and_top_level_code_runs_each_time(tools, plain):
    untouched = {"marks": [None] * 4, "found": [0, None, False], "notes": ["loaded", "mine"]}
    assert tools.answer(plain, "memory mine") == untouched


def test_no_earlier_arguments_are_in_memory(tools, plain):
    for word in ("private-first", "private-later"):
        assert tools.answer(plain, f"arguments {word}") == [word]


def test_the_temporary_folder_starts_empty(tools, plain):
    assert tools.answer(plain, "files mine") == []


def test_no_source_of_randomness_repeats(tools, plain):
    answers = tools.answers(plain, "randomness") + tools.answers(plain, "randomness")
    drawn = [value for answer in answers for value in answer]
    assert len(set(drawn)) == len(drawn)


def test_the_clock_is_the_calls_own(tools, plain):
    for _ in range(3):
        before = time.time()
        moments = tools.served.answer(plain, {"text": "clock"})
        assert before <= min(moments) <= max(moments) <= time.time()


def test_the_time_zone_and_the_variables_follow_the_settings(tools, plain):
    for zone, hour in [("Asia/Tokyo", 9), ("America/Lima", 19)]:
        tools.set_variable("TZ", zone)
        assert tools.answer(plain, "zone") == [hour, hour]
    for stage in ("test", "live"):
        tools.set_variable("STAGE", stage)
        assert tools.answer(plain, "variable STAGE") == stage


def test_a_placeholder_reaches_only_the_tool_with_that_secret(tools, plain, granted):
    for _ in range(2):
        assert "placeholder" in tools.served.answer(granted, {"text": "variable API_KEY"})
        assert tools.answer(plain, "variable API_KEY") is None


def test_grants_and_files_are_those_of_this_call(tools, plain, granted):
    note = tools.crib.project / "note.txt"

    def errors(name):
        return {
            (result["error"] or {}).get("code") for result in tools.results(name, f"read {note}")
        }

    for text in ("first", "second"):
        note.unlink(missing_ok=True)
        note.write_text(text)
        assert tools.answer(granted, f"read {note}") == text
    assert errors(plain) == {"PERMISSION_DENIED"}
    tools.crib.run("revoke", granted, "--read", "$PROJECT")
    assert errors(granted) == {"PERMISSION_DENIED"}


def test_numpys_generators_never_repeat(crib, confinement):
    """This needs a package index."""
    tools = Importers(crib, "native-python")
    answers = tools.answers(tools.install(NUMPY, "numpy"))
    for drawn in (slice(8), slice(8, None)):
        assert len({bytes(answer[drawn]) for answer in answers}) == len(answers)
