"""Python packages: resolved, locked, shown and mounted. These tests need a package index."""

import re

import pytest
from runtimes.specs import check_named, spec

USES = {
    "beautifulsoup4": (
        "import bs4",
        "[a['href'] for a in bs4.BeautifulSoup(text, 'html.parser').select('li > a')]",
        "<ul><li><a href=/a>A<li><a href='/b'>B</ul><a href=/c>",
        ["/a", "/b"],
    ),
    "pypdf": (
        "import io, pypdf",
        "(w := pypdf.PdfWriter()).add_blank_page(72, 72) and w.write(f := io.BytesIO())"
        " and len(pypdf.PdfReader(f).pages)",
        "",
        1,
    ),
    "jinja2": (
        "import jinja2",
        "jinja2.Template(text, autoescape=True).render(names=['a', '<b>'])",
        "{% for name in names %}{{ name | upper }};{% endfor %}",
        "A;&lt;B&gt;;",
    ),
    "python-dateutil": (
        "from dateutil import parser, tz",
        "parser.parse(text).astimezone(tz.gettz('Asia/Tokyo'))",
        "3 March 2024 5pm UTC",
        "2024-03-04T02:00:00+09:00",
    ),
    "markdown": ("import markdown", "markdown.markdown(text)", "*a*", "<p><em>a</em></p>"),
    "PyYAML": ("import yaml", "yaml.safe_load(text)", "a: [1, {b: no}]", {"a": [1, {"b": False}]}),
}


def using(requirements, imports, expression, runtime="python", name="subject", **fields):
    code = f"{imports}\n\ndef {name}(text):\n    return {expression}\n"
    return spec(runtime, code, name, dependencies=requirements, **fields)


def version_of_six(requirement, name="subject"):
    return using([requirement], "import six", "six.__version__", name=name)


def failure(proposal):
    assert proposal["state"] == "failed"
    check = check_named(proposal, "dependencies")
    assert check["status"] == "failed"
    return check["detail"]


@pytest.mark.parametrize("package", USES)
def test_a_common_package_works(crib, package):
    imports, expression, text, result = USES[package]
    crib.install(using([package], imports, expression))
    assert crib.answer("subject", {"text": text}) == result


@pytest.mark.parametrize("runtime", ["python", "native-python"], indirect=True)
def test_requests_goes_through_the_host(crib, server, runtime):
    url = server.route("/data", {"n": 1})
    expression = "requests.post(text, json=[1], timeout=30).json()"
    fields = {"permissions": {"net": [server.host]}}
    crib.install(using(["requests"], "import requests", expression, runtime, **fields))
    assert crib.answer("subject", {"text": url}) == {"n": 1}
    assert server.requests[0].body == b"[1]"
    crib.run("revoke", "subject", "--net", server.host)
    assert crib.error("subject", {"text": url})["code"] == "PERMISSION_DENIED"
    assert len(server.requests) == 1


def test_the_reviewer_sees_every_package_locked_with_hashes(crib):
    proposal = crib.propose(
        using(["python-dateutil==2.9.0.post0"], "import dateutil", "dateutil.__name__")
    )
    review = crib.run("review", proposal["id"])
    assert [package["name"] for package in review["packages"]] == ["python-dateutil", "six"]
    shown = crib.raw("review", proposal["id"]).stdout
    for package in review["packages"]:
        assert f"{package['name']} {package['version']}" in shown
        assert {bool(re.fullmatch("sha256:[0-9a-f]{64}", h)) for h in package["hashes"]} == {True}
    assert "tool.lock" in [file["path"] for file in review["files"]]


def test_two_tools_have_different_versions(crib):
    crib.install(version_of_six("six==1.16.0", "older"))
    crib.install(version_of_six("six==1.17.0", "newer"))
    both = "[toolcrib.call(name) for name in ('older', 'newer', 'older')]"
    crib.install(using([], "import toolcrib", both, permissions={"tools": ["older", "newer"]}))
    assert crib.answer("subject") == ["1.16.0", "1.17.0", "1.16.0"]


def test_a_tool_does_not_see_anothers_packages(crib):
    crib.install(version_of_six("six", "declared"))
    proposal = crib.propose(using([], "import six", "six.__version__"))
    assert proposal["state"] == "failed"
    assert "dependencies" in check_named(proposal, "integration")["detail"]


@pytest.mark.parametrize("imports", ["from lxml import etree", "import lxml.etree"])
def test_native_code_below_a_packages_top_points_to_the_native_runtime(crib, imports):
    proposal = crib.propose(using(["lxml"], imports, "text"))
    said = str(check_named(proposal, "integration"))
    assert "lxml.etree is native code" in said and "native-python" in said


def test_packages_cannot_be_changed(crib):
    crib.install(using(["six"], "import six", "open(six.__file__, 'w').write(text)"))
    assert crib.error("subject")["code"] == "PERMISSION_DENIED"


def test_a_locked_tool_runs_without_the_index(crib, server):
    crib.install(version_of_six("six==1.17.0"))
    crib.env["UV_DEFAULT_INDEX"] = server.url("/simple")
    assert crib.answer("subject") == "1.17.0"
    assert server.requests == []


def test_no_interpreter_is_fetched_when_the_machine_has_one(crib, server):
    crib.env |= {"UV_PYTHON_INSTALL_MIRROR": server.url(""), "UV_PYTHON_DOWNLOADS": "automatic"}
    crib.install(version_of_six("six==1.17.0"))
    assert server.requests == []


def test_a_wheel_that_does_not_match_its_hash_is_refused(crib):
    crib.install(version_of_six("six==1.17.0"))
    folder = crib.root / "subject"
    crib.run("export", "subject", crib.root)
    lock = folder / "tool.lock"
    lock.write_text(re.sub("sha256:[0-9a-f]{64}", "sha256:" + "0" * 64, lock.read_text()))
    assert "hash mismatch" in failure(crib.propose(folder)).lower()


def test_a_conflict_is_explained(crib):
    requirements = ["python-dateutil==2.9.0.post0", "six==1.4.1"]
    detail = failure(crib.propose(using(requirements, "import six", "six.PY3")))
    assert "six>=1.5" in detail
    assert "six==1.4.1" in detail


def test_a_package_with_native_code_points_to_the_native_runtime(crib):
    detail = failure(crib.propose(using(["rpds-py"], "import rpds", "rpds.__name__")))
    assert "rpds needs native code" in detail
    assert "native-python" in detail


@pytest.mark.parametrize("runtime", ["python", "native-python"], indirect=True)
def test_a_package_without_a_wheel_is_never_built(crib, runtime):
    proposal = crib.propose(using(["docopt==0.6.2"], "import docopt", "docopt.__name__", runtime))
    assert "wheel" in failure(proposal)


@pytest.mark.parametrize("requirement", ["./local", "six @ file:///six.whl", "--no-binary six"])
def test_a_requirement_names_a_package_and_nothing_else(crib, requirement):
    refusal = crib.propose(version_of_six(requirement), code=1)
    assert "is not a package requirement" in refusal["error"]["message"]


def test_a_new_version_keeps_its_packages_without_asking_the_index(crib, server):
    crib.install(version_of_six("six>=1.16"))
    locked = (crib.skills / "subject/tool.lock").read_text()
    crib.env["UV_DEFAULT_INDEX"] = server.url("/simple")
    crib.install(using(["six>=1.16"], "import six", "six.PY3"))
    assert (crib.skills / "subject/tool.lock").read_text() == locked
    assert server.requests == []
