"""Python code gives in the sandbox what it gives outside, or an error that says why not."""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from runtimes.specs import spec

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the answers are those of glibc")
both = pytest.mark.parametrize("runtime", ["python", "native-python"], indirect=True)

SNIPPETS = Path(__file__).parent / "python_snippets"
EVALUATE = SNIPPETS / "evaluate.py"
SEED = 20
ZONES = ["UTC", "Europe/Oslo", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe"]

# What the WebAssembly sandbox cannot do, and words that its error must have.
REFUSED = {
    "lzma.compress(b'')": "native-python",
    "threading.Thread(target=int).start()": "Threads",
    "locale.setlocale(locale.LC_ALL, 'de_DE.UTF-8')": "babel",
    "os.getuid()": "native-python",
    "subprocess.run(['true'])": "hybrid",
    "socket.gethostname()": "machine's name",
    "platform.node()": "machine's name",
    "len(range(10**10))": "32 bits",
    "itertools.islice([], sys.maxsize)": "32 bits",
    "zoneinfo.ZoneInfo('ASIA/TOKYO')": "Asia/Tokyo",
    "socket.socket(socket.AF_INET, socket.SOCK_DGRAM)": "UDP",
    "socket.create_server(('127.0.0.1', 0))": "listen",
    "socket.gethostbyname('host.invalid')": "look up",
    "ssl.create_default_context().load_cert_chain('client.pem')": "certificate of its own",
}


def written(name):
    """A snippet is a line, with the indented lines after it. Two spaces are its left margin."""
    text = re.sub(r"(?m)^#.*\n", "", (SNIPPETS / f"{name}.txt").read_text("utf-8"))
    return [re.sub(r"\n  (?! )", "\n", snippet) for snippet in re.split(r"\n(?! )", text.strip())]


def generated_numbers(choose):
    for _ in range(40):
        a, b = (choose.getrandbits(choose.choice([8, 31, 32, 63, 64, 99])) + 1 for _ in "ab")
        yield f"a, b = -{a}, {b}; a * b, a // b, a % b, a / b, a >> 7, a & b, round(a, -3)"
    for _ in range(40):
        x = choose.uniform(0, 10) * 10 ** choose.randint(-8, 18)
        layout = f"{choose.choice(['', ',', '+', '015'])}.{choose.randint(0, 17)}"
        yield f"x = {x!r}; format(x, '{layout}{choose.choice('efg%')}'), round(x, 3), math.sqrt(x)"
    for _ in range(20):
        # C libraries may differ in the last bit.
        function = choose.choice(["sin", "tan", "exp", "log", "atan", "erf", "gamma", "cbrt"])
        yield f"format(math.{function}({choose.uniform(0, 50)!r}), '.12g')"


def generated_times(choose):
    for _ in range(15):
        seconds = choose.randint(0, 2**31 + 10**8)
        yield (
            f"t = time.localtime({seconds}); t, t.tm_zone, t.tm_gmtoff, time.mktime(t),"
            f"time.ctime({seconds}), datetime.date.fromtimestamp({seconds})"
        )
        yield (
            f"d = datetime.datetime.fromtimestamp({seconds}.25);"
            "d, d.timestamp(), d.astimezone(), d.astimezone(datetime.UTC)"
        )
        flags = ["", "", "-", "_", "0", "^", "#", "6"]
        letters = choose.sample("aAbBCdeGgHIjklmMpPSuUVwWyYZ", 8)
        layout = "|".join(f"%{choose.choice(flags)}{letter}" for letter in letters)
        yield f"time.strftime('{layout} %c %D %F %r %T %x %s %z', time.localtime({seconds}))"


def install(crib, runtime):
    parameters = {
        "snippets": {"type": "array", "items": {"type": "string"}, "default": []},
        "catch": {"type": "boolean", "default": True},
    }
    # Examples keep the checks from running made-up text as code.
    examples = [{"args": {"snippets": ["1 + 1"]}, "result": ["2"]}]
    crib.install(spec(runtime, EVALUATE.read_text(), parameters=parameters, examples=examples))


def differences(crib, snippets, zone="UTC"):
    real = subprocess.run(
        [sys.executable, "-I", EVALUATE],
        input=json.dumps(snippets),
        env=os.environ | {"TZ": zone, "TMPDIR": str(crib.user), "LC_ALL": "C.UTF-8"},
        capture_output=True,
        text=True,
        check=True,
    )
    expected = json.loads(real.stdout)
    assert not {"raises NameError", "raises SyntaxError", "raises AttributeError"} & set(expected)
    got = crib.with_env(TZ=zone).answer("subject", {"snippets": snippets})
    compared = zip(snippets, got, expected, strict=True)
    return [
        f"{code}\n  gave {ours}\n  not  {theirs}"
        for code, ours, theirs in compared
        if ours != theirs
    ]


@both
def test_the_same_answers(crib, runtime):
    install(crib, runtime)
    snippets = [*written("language"), *written("files"), *written("everyday")]
    snippets += generated_numbers(random.Random(SEED))
    found = differences(crib, snippets)
    assert not found, "\n".join(found)


@both
def test_the_same_local_times(crib, runtime):
    install(crib, runtime)
    choose = random.Random(SEED)
    for zone in ZONES:
        found = differences(crib, [*written("local_time"), *generated_times(choose)], zone)
        assert not found, "\n".join([zone, *found])


def test_what_cannot_be_done_is_an_error_that_says_so(crib):
    install(crib, "python")
    for snippet, words in REFUSED.items():
        error = crib.error("subject", {"snippets": [snippet], "catch": False})
        assert words in f"{error['message']} {error['suggestion']}", snippet


@both
def test_tls_is_at_least_version_1_2_by_default(crib, runtime):
    """This is CPython's default. Debian's build has another, so the host's cannot be compared."""
    install(crib, runtime)
    snippet = "ssl.create_default_context().minimum_version.name"
    assert crib.answer("subject", {"snippets": [snippet]}) == ["'TLSv1_2'"]
