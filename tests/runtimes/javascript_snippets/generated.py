"""Snippets made from fixed seeds."""

import json
from random import Random

LOCALES = ["en-US", "en-GB", "de-DE", "fr-FR", "es-ES", "pt-BR", "nl-NL", "sv-SE", "ja-JP", "pl"]
ZONES = ["UTC", "America/Los_Angeles", "Europe/Berlin", "Asia/Kolkata", "Pacific/Auckland"]
FIELDS = ["FullYear", "Month", "Date", "Hours", "Minutes"]
STYLES = ["full", "long", "medium", "short"]
DIGITS = ["numeric", "2-digit"]
# How many items, how many distinct keys, and how long their ascending runs are.
SORT_SHAPES = ([9, 70, 333, 1500], [3, 40, 1009], [1, 25, 200])


def instant(random):
    """Between 1985 and 2024, for which all recent zone databases agree."""
    return random.randrange(473_385_600_000, 1_704_067_200_000)


def options(random, **choices):
    picked = {name: random.choice(values) for name, values in choices.items()}
    return {name: value for name, value in picked.items() if value is not None}


def local_times():
    random = Random(1)
    getters = ", ".join(f"date.get{field}()" for field in [*FIELDS, "Day", "TimezoneOffset"])
    snippets = []
    for _ in range(25):
        field = random.choice(FIELDS)
        step = random.randrange(-3, 3) if field == "FullYear" else random.randrange(-40, 40)
        snippets.append(
            f"{{ const date = new Date({instant(random)}); "
            f"date.set{field}(date.get{field}() + {step}); return [date, {getters}]; }}"
        )
    return snippets


def date_texts():
    random = Random(2)
    days = ["2021-07-09", "2021/7/9", "7/9/21", "9 Jul 2021", "Friday, July 9, 2021", "31.12.2021"]
    times = ["", "T14:05", " 14:05:06", " 2:05 pm", ", 02:05:06.78", " 25:00", " at 14:05"]
    zones = ["", "", "Z", " GMT", " EDT", "+02:00", " -0330", " UTC+9", " (local)", " BST"]
    texts = [["".join(map(random.choice, (days, times, zones))) for _ in "1234"] for _ in range(25)]
    return [f"{json.dumps(group)}.map(Date.parse)" for group in texts]


def date_formats():
    random = Random(3)
    snippets = []
    for _ in range(80):
        date = options(
            random,
            weekday=[None, None, "long", "short"],
            year=[None, *DIGITS],
            month=[*DIGITS, "short", "long"],
            day=DIGITS,
        )
        time = options(
            random,
            hour=DIGITS,
            minute=DIGITS,
            second=[None, "2-digit"],
            hourCycle=[None, None, "h12", "h23"],
            timeZoneName=[None, None, "short"],
        )
        styles = options(random, dateStyle=STYLES, timeStyle=[None, *STYLES[1:]])
        chosen = random.choice([date, time, date | time, styles]) | options(random, timeZone=ZONES)
        arguments = f"'{random.choice(LOCALES)}', {json.dumps(chosen)}"
        snippets.append(f"new Intl.DateTimeFormat({arguments}).format({instant(random)})")
    return snippets


def number_formats():
    random = Random(4)
    snippets = []
    for _ in range(60):
        value = round(random.uniform(-1, 1) * 10 ** random.randrange(10), random.randrange(5))
        chosen = options(
            random,
            style=["decimal", "percent", "currency"],
            currency=["USD", "EUR", "JPY"],
            minimumFractionDigits=[None, 0, 2],
            maximumFractionDigits=[None, 2, 4],
            useGrouping=[None, None, False],
            signDisplay=[None, None, "always", "exceptZero"],
        )
        arguments = f"'{random.choice(LOCALES)}', {json.dumps(chosen)}"
        snippets.append(f"({value}).toLocaleString({arguments})")
    return snippets


def sorts():
    random = Random(5)
    letters = "aAáäåbBcçeEéłñoöøßzZ -_.0129"
    snippets = []
    for _ in range(25):
        words = ["".join(random.choices(letters, k=random.randrange(1, 4))) for _ in range(20)]
        chosen = options(
            random,
            numeric=[None, True],
            sensitivity=[None, None, "base", "accent", "case"],
            caseFirst=[None, None, "upper"],
            ignorePunctuation=[None, None, True],
        )
        collator = f"new Intl.Collator('{random.choice(LOCALES)}', {json.dumps(chosen)})"
        snippets.append(f"{json.dumps(words)}.sort({collator}.compare)")
    return snippets


def inconsistent_sorts():
    """Where ties end up under such comparators depends on each step of the sort."""
    random = Random(6)
    comparators = ["a.n > b.n ? 1 : -1", "a.n < b.n ? -1 : 1", "a.n >= b.n ? -1 : 1", "a.n - b.n"]
    comparators += ["(a.n % 9 ? a.n : NaN) - b.n", "((a.id * 31 + b.id * 17) % 23) - 2"]
    snippets = []
    for comparator in comparators * 4:
        length, spread, run = (random.choice(each) for each in SORT_SHAPES)
        snippets.append(
            f"Array.from({{ length: {length} }}, (_, id) => "
            f"({{ id, n: (Math.floor(id / {run}) * 7919 + (id % {run})) % {spread} }}))"
            f".sort((a, b) => {comparator}).reduce((sum, {{ id }}) => (sum * 31 + id) % 1e9, 0)"
        )
    return snippets
