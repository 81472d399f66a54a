"""Snippets give the same answer in the sandbox as under GNU bash and its tools, or a clear error.

A file in bash_snippets/ has one snippet to a line. `> ` continues the one before, and `? ` marks
one that the sandbox may refuse.
"""

import json
import random
from pathlib import Path

import pytest
from runtimes.shells import (
    Snippet,
    assert_same_answers,
    install_shell,
    read_snippets,
    require_programs,
)

FOLDER = Path(__file__).parent / "bash_snippets"
ORDERS = [
    {"id": 1, "state": "paid", "total": 19.99, "tags": ["b", "a"], "note": None},
    {"id": 2, "state": "open", "total": 5, "tags": [], "note": 'say "hi",\tplease'},
    {"id": 3, "state": "paid", "total": 120.5, "tags": ["a"], "note": "für dich"},
]
FILES = {
    "sales.csv": "name,amount,city\nbob,10,Oslo\nann,9,Zürich\ncid,100,Oslo\neve,10,Lima\n",
    "words.txt": "pear\nApple\nfig\napple\npear\nBanana\napple pie\n",
    "empty.txt": "",
    "app.log": (
        "2024-03-15T10:00:01Z INFO user=ann from 10.0.0.1 took=12\n"
        "2024-03-15T10:05:09Z WARN user=bob from 10.0.0.22 took=950\n"
        "2024-03-15T11:00:00Z INFO user=ann from 10.0.0.1 took=7\n"
        "2024-03-16T09:30:45Z ERROR user=cid from 192.168.1.5 took=3000\n"
    ),
    "orders.json": json.dumps(
        [order | {"customer": {"name": f"c{order['id']}"}} for order in ORDERS]
    ),
    "src/main.py": "# TODO: start\nprint(1)\n",
    "src/read me.md": "A todo list.\n",
    "src/.hidden": "x\n",
    "src/lib/util.py": "# TODO: one\n# TODO: two\n",
}


@pytest.fixture(scope="module")
def shell(shared_crib):
    require_programs("awk", "bc", "column", "jq")
    return install_shell(shared_crib)


@pytest.mark.parametrize("topic", ["language", "dates", "text", "json", "files"])
def test_ordinary_snippets(shell, topic):
    assert_same_answers(shell, read_snippets(FOLDER / f"{topic}.txt"), FILES)


def test_large_inputs_are_never_cut(shell):
    files = {
        "many.txt": "".join(f"{number}\n" for number in range(120_000)),
        "wide.txt": ("abc line of fifty " + "x" * 981 + "\n") * 11_000,
    }
    assert_same_answers(shell, read_snippets(FOLDER / "large.txt"), files, share_folder=True)


def expression(dice, depth=3):
    if depth == 0:
        return str(dice.randint(-99, 99))
    operator = dice.choice(["+", "-", "*", "&", "|", "^", "<", "==", "&&", "||", "/", "%"])
    right = dice.randint(1, 9) if operator in "/%" else expression(dice, depth - 1)
    return dice.choice(["({} {} {})", "{} {} {}"]).format(
        expression(dice, depth - 1), operator, right
    )


def arithmetic(dice):
    return f"echo $(( {expression(dice)} ))"


def expansion(dice):
    text = "".join(dice.choices("ab./- ", k=10))
    pattern = "".join(dice.choices(["a", "b", ".", "*", "?", "[ab]", "[!a]", "-"], k=2))
    form = dice.choice(["#{}", "##{}", "%{}", "%%{}", "/{}/X", "//{}/X", "/#{}/X", "/%{}/X"])
    return f"s='{text}'; echo \"[${{s{form.format(pattern)}}}]\""


def number_format(dice):
    flags = dice.choice(["", "-", "0", "+"]) + dice.choice(["", "6", "12"])
    if dice.random() < 0.5:
        return f"printf '[%{flags}{dice.choice('dxo')}]' {dice.randint(0, 99_999)}"
    number = dice.randint(-99_999, 99_999) / 64
    return f"printf '[%{flags}.{dice.randint(0, 4)}{dice.choice('feg')}]' {number}"


def date_sum(dice):
    day = f"{dice.randint(1999, 2030)}-{dice.randint(1, 12):02}-{dice.choice([1, 15, 28]):02}"
    unit = dice.choice(["days", "weeks", "months", "years"])
    step = dice.choice(["+ {} {}", "-{} {}", "{} {} ago"]).format(dice.randint(1, 40), unit)
    return f"date -u -d '{day} {step}' '+%F %a %j %V'"


def sorting(dice):
    rows = [f"{dice.choice('abAB')},{dice.randint(-5, 20)},{dice.choice('xy')}" for _ in range(8)]
    keys = dice.sample(["-k1,1", "-k1,1f", "-k2,2n", "-k2,2nr", "-k2", "-k3,3r"], k=2)
    option = dice.choice(["", "-s", "-u", "-r"])
    return f"printf '%s\\n' {' '.join(rows)} | sort -t, {option} {' '.join(keys)}"


@pytest.mark.parametrize("make", [arithmetic, expansion, number_format, date_sum, sorting])
def test_generated_snippets(shell, make):
    dice = random.Random(make.__name__)
    assert_same_answers(shell, [Snippet(make(dice)) for _ in range(30)], {})
