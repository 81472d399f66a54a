"""The sandboxed shell: its text tools, how arguments reach it, and what it never starts."""

import json

import pytest
from runtimes.specs import spec

SALES = "name,amount,city\nbob,10,Oslo\nann,9,Zürich\ncid,100,Oslo\n"

# Each script reads SALES as $text. What it should print is what GNU's tools print.
SCRIPTS = {
    "tail, sort and cut": (
        'printf %s "$text" | tail -n +2 | sort -t, -k2,2nr | cut -d, -f1 | paste -sd" "',
        "cid bob ann",
    ),
    "awk": (
        """printf %s "$text" |
             awk -F, 'NR > 1 { s[$3] += $2 } END { for (c in s) printf "%s %.1f\\n", c, s[c] }' |
             sort""",
        "Oslo 110.0\nZürich 9.0",
    ),
    "sed": (
        r"""sed -nE '/ann/,/cid/s/([a-z]+),([0-9]+).*/\2:\U\1/p' <<< "$text" """,
        "9:ANN\n100:CID",
    ),
    "grep": (r"""grep -v '^b' <<< "$text" | grep -oP '\d+(?=,Oslo)'""", "100"),
    "uniq and tr": (
        """cut -d, -f3 <<< "$text" | tr a-z A-Z | sort | uniq -c | sort -rn | head -1 | xargs""",
        "2 OSLO",
    ),
    "jq": (
        """jq -c '.text | split("\\n")[1:-1] | map(split(",")[1] | tonumber) | [max, add]'""",
        "[100,119]",
    ),
    "arrays and read": (
        """declare -A seen
           while IFS=, read -r name _ city; do
             seen[$city]+="${name^} "
           done < <(printf %s "$text")
           echo "${#seen[@]}: ${seen[Oslo]% }" """,
        "3: Bob Cid",
    ),
    "find and xargs in the scratch folder": (
        """cd "$(mktemp -d)"; mkdir -p a/b; printf %s "$text" > "a/b/the sales.csv"; touch a/other
           find . -name '*.csv' -print0 | xargs -0 grep -Hc Oslo""",
        "./a/b/the sales.csv:2",
    ),
    "archives and digests": (
        "printf abc | gzip | base64 | base64 -d | gunzip | sha256sum | head -c 16",
        "ba7816bf8f01cfea",
    ),
    "functions, traps and arithmetic": (
        """trap 'echo done' EXIT
           gcd() { if (($2)); then gcd "$2" $(($1 % $2)); else echo "$1"; fi; }
           gcd 1071 462; echo 'scale=2; 10 / 3' | bc""",
        "21\n3.33\ndone",
    ),
    "bc keeps the places of what it is given": (
        "bc <<< '19.99 * 3; 1.5 + 1.25; .1 - .3; 2^64; 7 / 2; -7 % 4; 1.5 > 1.25; x = 2; x ^ -1'",
        "59.97\n2.75\n-.2\n18446744073709551616\n3\n-3\n1\n0",
    ),
    "bc cuts off, and has its library and bases": (
        "bc -l <<< '4 * a(1); e(1); scale = 4; 2 / 3; l(10); s(1); c(1); sqrt(2); obase = 16; 255'",
        "3.14159265358979323844\n2.71828182845904523536\n.6666\n2.3025\n.8414\n.5403\n1.4142\nFF",
    ),
    "mv heeds its options": (
        """cd "$(mktemp -d)"; mkdir d; echo new > a; echo old > b
           mv -n a b; mv -vt d a; cat b d/a; mv -f d/a b; cat b""",
        "renamed 'a' -> 'd/a'\nold\nnew\nnew",
    ),
    "tee passes any bytes": (
        """cd "$(mktemp -d)"; base64 -d <<< /+k= | tee a | tee -a a | base64; base64 a""",
        "/+k=\n/+n/6Q==",
    ),
    "a script knows its own file": (
        'own() { echo "${BASH_SOURCE[0]}"; }; [[ "${BASH_SOURCE[0]}" == "$0" ]] && own',
        "/tool/implementation.sh",
    ),
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_text_tools(crib, name):
    script, printed = SCRIPTS[name]
    examples = [{"args": {"text": SALES}, "result": printed}]
    [test] = crib.run("check", "-", stdin=spec("bash", script, examples=examples), code=None)[
        "tests"
    ]
    assert test["status"] == "passed", test["detail"]


def test_what_a_command_cannot_do_right_it_refuses(crib):
    crib.install(spec("bash", 'eval "$text"', permissions={"write": ["$PROJECT"]}))
    kept = {"a": b"caf\xe9\nb\n", "b": b"old"}
    for name, content in kept.items():
        (crib.project / name).write_bytes(content)
    for script, complaint in {
        "sort -o a a": "not UTF-8",
        "cp -u a b": "-u",
        "cp -b a b 2> /dev/null; echo done": "-b",
        "find . -links 1 2> /dev/null | wc -l": "-links",
        "mv -b a b": "-b",
        "bc <<< '1 / 0'": "divide by zero",
        "bc <<< '9 ^ 9 ^ 9'": "10000 digits",
        "bc <<< 'if (1) 2'": "no `if`",
        f"bc <<< '{'(' * 5000}'": "too deeply",
    }.items():
        assert complaint in crib.error("subject", {"text": script})["message"], script
    assert {path.name: path.read_bytes() for path in crib.project.iterdir()} == kept


def test_arguments_are_data(crib):
    crib.install(spec("bash", 'printf %s "$text"', permissions={"write": ["$PROJECT"]}))
    for text in ('"; touch made; "', "$(touch made)", "`touch made`", "'\ntouch made\n'", "* ~ -n"):
        assert crib.answer("subject", {"text": text}) == text
    assert list(crib.project.iterdir()) == []


def test_each_parameter_is_a_variable_and_all_are_on_standard_input(crib):
    kinds = {"count": "integer", "flag": "boolean", "items": "array", "left-out": "string"}
    parameters = {name: {"type": kind} for name, kind in kinds.items()}
    script = 'set -u; echo "$count|$flag|$items|$left_out|$TOOL_FUNCTION"; cat'
    crib.install(spec("bash", script, parameters=parameters))
    args = {"count": 3, "flag": True, "items": ["a", 1]}
    variables, stdin = crib.answer("subject", args).splitlines()
    assert variables == '3|true|["a",1]||subject'
    assert json.loads(stdin) == args


def test_a_parameter_may_not_replace_a_variable_of_the_shell(crib):
    proposal = crib.propose(spec("bash", 'echo "$IFS"', parameters={"IFS": {"type": "string"}}))
    assert proposal["state"] == "failed"
    assert any("rename it" in finding["message"] for finding in proposal["findings"])


@pytest.mark.parametrize(
    ("fields", "result"),
    [({}, "12"), ({"returns": {"type": "string"}}, "12"), ({"returns": {"type": "integer"}}, 12)],
)
def test_returns_decides_whether_the_output_is_json(crib, fields, result):
    crib.install(spec("bash", "echo $((3 * 4))", **fields))
    assert crib.answer("subject") == result


def test_a_status_other_than_zero_is_an_error_with_the_last_complaint(crib):
    crib.install(spec("bash", 'echo partial; echo "no such row" >&2; exit 3'))
    error = crib.error("subject")
    assert error["code"] == "EXECUTION_FAILED"
    assert error["message"] == "the script exited with status 3. no such row"


def test_no_program_of_the_host_starts(crib):
    program = crib.project / "program"
    program.write_text(f"#!/usr/bin/env python3\nopen({str(crib.project / 'ran')!r}, 'w')\n")
    program.chmod(0o755)
    crib.install(spec("bash", '"$text" --version', permissions={"write": ["$PROJECT"]}))
    for command in ("python3", "/usr/bin/env"):
        error = crib.error("subject", {"text": command})
        assert command in error["message"]
        assert "native-python" in error["suggestion"]
    crib.error("subject", {"text": str(program)})
    assert not (crib.project / "ran").exists()


def test_a_script_saved_on_windows_runs(crib):
    script = '#!/bin/bash\nset -eu\nif [ -n "$text" ]; then\n  echo "<$text>" \\\n    end\nfi\n'
    tests = 'test_it() {\n  [ "$(text=a bash implementation.sh)" = "<a> end" ]\n}\n'
    saved = {"code": script.replace("\n", "\r\n"), "tests": tests.replace("\n", "\r\n")}
    proposal = crib.install(spec("bash", "") | saved)
    assert [each for each in proposal["findings"] if each["rule"] == "syntax"] == []
    assert proposal["coverage"]["percent"] == 100
    assert crib.answer("subject", {"text": "a\r\nb"}) == "<a\r\nb> end"


def test_a_script_uses_the_other_files_of_its_skill(crib):
    files = {"shout.sh": 'shout() { echo "${1^^}"; }\n', "last.awk": "{ print $NF }\n"}
    script = 'source "$TOOL_DIR/shout.sh"; shout "$text" | awk -f "$TOOL_DIR/last.awk"'
    crib.install(spec("bash", script, files=files))
    assert crib.answer("subject", {"text": "one two"}) == "TWO"


def test_curl_takes_its_common_options(crib, server):
    script = """
        curl -sS -G --data-urlencode "q=a b&c" -u me:pass "$text/page" -o /dev/null -w %{http_code}
        curl -s -X PUT -H 'X-Kind: note' -d @- "$text/page" <<< body
        curl -fsL "$text/absent" || echo " $?"
    """
    server.route("/page", "ok")
    crib.install(spec("bash", script, permissions={"net": [server.host]}))
    assert crib.answer("subject", {"text": server.url("")}) == "200ok 22"
    query, put, _ = server.requests
    assert (query.path, query.headers["Authorization"]) == ("/page?q=a+b%26c", "Basic bWU6cGFzcw==")
    assert (put.method, put.headers["X-Kind"], put.body.strip()) == ("PUT", "note", b"body")


def test_local_time_is_the_hosts_and_utc_on_fixtures(crib):
    script = """
        date -d @1719873000 '+%F %R %Z'
        date -d '2024-01-15 12:00' +%s
        printf '%(%R)T\\n' 1719873000
        date -u -d @1719873000 +%R
        TZ=Asia/Tokyo date -d @1719873000 +%R
    """
    in_utc = "2024-07-01 22:30 UTC\n1705320000\n22:30\n22:30\n07:30"
    crib.env["TZ"] = "Europe/Oslo"
    crib.install(spec("bash", script, examples=[{"args": {}, "result": in_utc}]))
    assert crib.answer("subject") == "2024-07-02 00:30 CEST\n1705316400\n00:30\n22:30\n07:30"
