"""A person who signs in: runs a `login` command, and opens the address that it prints."""

import json
import re
import subprocess
from urllib.parse import parse_qsl, urljoin, urlsplit

import requests
from harness.crib import PATIENCE


def query(address):
    return dict(parse_qsl(urlsplit(address).query))


def visit(address, **headers):
    """The last page, after every redirect. Nothing beyond loopback is opened."""
    with requests.Session() as session:
        session.trust_env = False
        while True:
            assert urlsplit(address).hostname in ("127.0.0.1", "localhost"), address
            page = session.get(address, headers=headers, allow_redirects=False, timeout=PATIENCE)
            if not page.is_redirect:
                return page
            address = urljoin(address, page.headers["Location"])


class Login:
    """A running `login`. Its `address` is None if it ended without asking for a browser."""

    def __init__(self, crib, *words):
        self.process = subprocess.Popen(
            [crib.binary, "--json", *map(str, words), "--no-browser"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env=crib.env,
            cwd=crib.project,
        )
        self.printed, self.address = "", None
        for line in self.process.stderr:
            self.printed += line
            if found := re.search(r"http\S+code_challenge=\S+", line):
                self.address = found[0]
                break

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.kill()

    def result(self):
        """The value that it prints at its end, which has `error` if it failed."""
        output, errors = self.process.communicate(timeout=PATIENCE / 3)
        self.printed += output + errors
        assert output, self.printed
        value = json.loads(output)
        assert self.process.returncode == (1 if "error" in value else 0), self.printed
        return value


def log_in(crib, *words):
    """The result of a `login` in which the person agrees to everything."""
    with Login(crib, *words) as login:
        if login.address:
            page = visit(login.address)
            assert page.url.startswith(query(login.address)["redirect_uri"]), page.text
        return login.result()
