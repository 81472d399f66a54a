"""One library and its running server, in which each test installs tools that import packages."""

import itertools

from harness.served import Served
from runtimes.specs import spec

# A first call may start from nothing. The later ones start from whatever was kept for them.
REPEATS = 3


class Importers:
    def __init__(self, crib, runtime):
        self.crib = crib
        self.runtime = runtime
        self.served = Served(crib)
        self._numbers = itertools.count()

    def install(self, code, *requirements, **fields):
        """Makes the function `subject` live under a new name, and gives that name."""
        name = f"subject_{next(self._numbers)}"
        code = code.replace("def subject(", f"def {name}(")
        self.crib.install(spec(self.runtime, code, name, dependencies=requirements, **fields))
        return name

    def results(self, name, text=""):
        """Of several calls to the server, and then of one in a new process."""
        served = [self.served.call(name, {"text": text}) for _ in range(REPEATS)]
        return [*served, self.crib.call(name, {"text": text})]

    def answers(self, name, text=""):
        results = self.results(name, text)
        assert not any(result["error"] for result in results), results
        return [result["result"] for result in results]

    def answer(self, name, text=""):
        """What all of those calls agree on."""
        first, *others = self.answers(name, text)
        assert others == [first] * len(others), [first, *others]
        return first

    def set_variable(self, name, value):
        self.crib.run("config", "set", f"variables.{name}", value)
