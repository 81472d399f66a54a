"""Recorded calls, and inputs made from them, are shown to a person and to no agent."""

import json

import pytest
from harness.evidence import check
from harness.served import Served
from harness.specs import TEXT, read_files, tool

PERSON, ACCOUNT = "qzarigolq", "XX00TEST7947"


def payslip(answer):
    code = f"def payslip(person, account):\n    return {answer}\n"
    examples = [{"args": {"person": "a", "account": "b"}}]
    parameters = {"person": TEXT, "account": TEXT}
    permissions = {"read": ["$PROJECT"]}
    return tool(code, parameters=parameters, examples=examples, permissions=permissions)


LIVE = "person + account"
EVERY_ANSWER_CHANGES = "account + person + '!'"
# No generated input gets here unless it was made from the recorded call.
ONLY_ITS_ANSWER_CHANGES = "person + account + '!' * (account[::-1][:2] == str(70 + 4))"
CRASHES_ON_IT = "person + account if account[::-1][:2] != str(70 + 4) else {}[person + account]"
READS_A_FILE = "open(account).read() if account[::-1][:2] == str(70 + 4) else person + account"


def leaks(*answers):
    text = json.dumps(answers).lower()
    # In parts, since an input that is made from a call may keep only some of it.
    return [part for part in ("qzar", "golq", "xx00", "test79") if part in text]


@pytest.fixture(scope="module")
def library(shared_crib):
    shared_crib.install(payslip(LIVE))
    staff = Served(shared_crib, name="staff")
    staff.answer("payslip", {"person": PERSON, "account": ACCOUNT})
    staff.error("payslip", {"person": PERSON, "account": [ACCOUNT]})
    return shared_crib


@pytest.fixture(scope="module")
def agent(library):
    return Served(library, name="helper")


def private_entries(proposal):
    changes = proposal["changes"]
    return [each for each in changes["behaviour"] + changes["not_comparable"] if each["private"]]


@pytest.mark.parametrize("answer", [EVERY_ANSWER_CHANGES, CRASHES_ON_IT, READS_A_FILE])
def test_a_proposal_shows_them_to_the_reviewer_only(library, agent, answer):
    proposal = agent.propose(payslip(answer))
    shell, number = library.as_agent(), proposal["id"]
    assert not leaks(
        proposal,
        agent.call("get_proposal", {"id": number}),
        shell.run("review", number),
        shell.raw("review", number).stdout,
        shell.propose(payslip(answer)),
    )
    review = library.run("review", number)
    assert leaks(private_entries(review))
    public = [each for each in review["changes"]["behaviour"] if not each["private"]]
    assert not leaks(public)


def test_no_count_tells_an_agent_whether_a_guess_was_right(library, agent):
    def told(answer):
        proposal = agent.propose(payslip(answer))
        shell = library.as_agent()
        (row,) = shell.run("proposals")
        review = shell.run("review", proposal["id"])
        counts = [proposal["changes"][part] for part in ("behaviour", "not_comparable")]
        status = check(proposal, "behaviour")["status"]
        return counts, status, row["changed_answers"], row["flags"], review["flags"]

    wrong = told(ONLY_ITS_ANSWER_CHANGES.replace("70 + 4", "70 + 400"))
    assert told(ONLY_ITS_ANSWER_CHANGES) == wrong
    (row,) = library.run("proposals")
    assert row["changed_answers"] > 0


def test_check_shows_them_to_a_person_only(library):
    spec = payslip(EVERY_ANSWER_CHANGES)
    assert leaks(library.run("check", "-", stdin=spec))
    shell = library.as_agent()
    for options in (["--json"], [], ["--sarif"]):
        done = shell.raw("check", "-", *options, stdin=spec)
        assert done.returncode == 0
        assert not leaks(done.stdout, done.stderr), options


def test_nothing_else_that_an_agent_reads_has_them(library, agent):
    library.install(payslip(EVERY_ANSWER_CHANGES + " * 2"))
    versions = [each["version"] for each in reversed(library.run("history", "payslip"))]
    assert leaks(library.run("diff", "payslip", *versions))
    shell = library.as_agent()
    for words in (
        ["diff", "payslip", *versions],
        ["show", "payslip"],
        ["stats", "payslip"],
        ["test", "payslip"],
        ["docs", "pages"],
    ):
        assert not leaks(shell.run(*words), shell.raw(*words).stdout), words
    assert not leaks([page.decode(errors="replace") for page in read_files(shell.project).values()])
    assert not leaks(agent.call("describe_tool", {"name": "payslip"}))
