"""Each template makes a tool that passes the checks and works on data as it comes."""

import json

import pytest
from generation.initials import idea
from harness.evidence import check
from harness.specs import TEXT, read_files, write_files

NUMBER = {"type": "number", "required": True, "description": "A number."}


def create(crib, request, *words):
    """Makes the tool live as `made`."""
    proposal = crib.run("create", request, "--name", "made", *words)
    assert (proposal["state"], proposal["door"]) == ("pending", "template")
    assert check(proposal, "examples")["status"] == check(proposal, "tests")["status"] == "passed"
    assert [finding for finding in proposal["findings"] if finding["severity"] != "info"] == []
    return crib.run("approve", proposal["id"])


def sums(figures):
    return {name: column["sum"] for name, column in figures.items()}


def test_analysis_of_files(crib):
    proposal = create(crib, "Compute statistics for a CSV file")
    assert proposal["permissions"]["read"] == ["$PROJECT"]
    made = set(read_files(crib.skills / "made"))
    assert made >= {"SKILL.md", "tool.yaml", "implementation.py", "test_template.py", "README.md"}
    tables = {
        "us.csv": '\ufeffitem,price,price\r\n"pot,\nbig","$1,200.50",1\r\ncup,N/A,2\r\n,,\r\n',
        "german.csv": "Stück;Preis, netto\na;1.200,50 €\nb;1,250\n",
        "excel.tsv": "at\tload\nx\t-1e2\ny\t.5\n".encode("utf-16"),
        "bare.csv": "1,10,100\n2,20,200\n",
        "api.json": json.dumps({"next": None, "data": [{"size": {"kb": 2}}, {"size": {"kb": 3}}]}),
        "months/a.jsonl": '{"n": 1, "ok": true}\n\n{"n": null}\n',
        "months/b.csv": "n\n5\n",
        "months/notes.md": "n\n1000\n",
    }
    write_files(crib.project, tables)
    for path, expected in {
        "us.csv": {"price": 1200.5, "price 3": 3},
        "german.csv": {"Preis, netto": 1201.75},
        "excel.tsv": {"load": -99.5},
        "bare.csv": {"1": 3, "2": 30, "3": 300},
        "api.json": {"size.kb": 5},
        "months": {"n": 6},
    }.items():
        assert sums(crib.answer("made", {"path": path})["columns"]) == expected, path
    write_files(crib.project, {"months/old.csv": "n,Stück\n7,a\n".encode("cp1252")})
    refused = crib.error("made", {"path": "months/old.csv"})
    assert refused["code"] == "DATA_FORMAT_ERROR" and "old.csv is not UTF-8" in refused["message"]
    rest = crib.call("made", {"path": "months"})
    assert sums(rest["result"]["columns"]) == {"n": 6} and "old.csv" in rest["warnings"][0]
    write_files(crib.root, {"outside.csv": "n\n1\n"})
    assert crib.error("made", {"path": "absent.csv"})["code"] == "INVALID_INPUT"
    outside = crib.error("made", {"path": str(crib.root / "outside.csv")})
    assert outside["code"] == "PERMISSION_DENIED"


def test_analysis_of_data_in_groups(crib):
    assert create(crib, "Give the mean and median of a table")["safety_level"] == "safe"
    table = "shop,sales\n" + "".join(f"{'ab'[n > 4]},{n}\n" for n in (2, 4, 4, 4, 5, 5, 7, 9))
    found = crib.answer("made", {"data": table, "group_by": "shop"})
    figures = {"count": 8, "sum": 40, "mean": 5, "median": 4.5, "min": 2, "max": 9}
    assert found["columns"]["sales"] == pytest.approx(figures | {"stdev": (32 / 7) ** 0.5})
    assert [sums(group) for group in found["groups"].values()] == [{"sales": 14}, {"sales": 26}]
    partial = crib.call("made", {"data": [1, 2, "three"]})
    assert partial["status"] == "partial" and "1 of 3" in partial["warnings"][0]
    assert crib.error("made", {"data": table, "column": "cost"})["code"] == "MISSING_COLUMNS"
    assert crib.error("made", {"data": ""})["code"] == "INSUFFICIENT_DATA"
    assert crib.error("made", {"data": [1e308, 1e308]})["code"] == "OUT_OF_RANGE"


def test_monitoring_of_a_url(crib, server, other_server):
    url = server.route("/status", {"disks": [{"used": "93%"}], "load": 0.5})
    proposal = create(crib, f"Alert when {url} exceeds a threshold")
    assert proposal["permissions"]["net"] == [server.host] and server.requests == []
    reading = crib.answer("made", {"field": "disks.0.used", "above": 90})
    assert reading == {"value": 93, "status": "above", "alert": True}
    assert crib.answer("made", {"field": "load", "above": 1, "below": 0.5})["status"] == "ok"
    assert crib.error("made", {"field": "heat", "above": 1})["code"] == "DATA_FORMAT_ERROR"
    assert crib.error("made", {"field": "load"})["code"] == "MISSING_PARAMETER"
    server.route("/status", "7", 500)
    assert crib.error("made", {"above": 1})["code"] == "BACKEND_CONNECTION_FAILED"
    elsewhere = crib.error("made", {"url": other_server.url("/"), "above": 1})
    assert elsewhere["code"] == "PERMISSION_DENIED"


def test_monitoring_of_a_file(crib):
    create(crib, "Keep an eye on a file", "--template", "monitoring")
    write_files(crib.project, {"level": "12\n", "log.csv": "at;level\nMon;9,5\nTue;1,250\n"})
    assert crib.answer("made", {"path": "level", "below": 2})["alert"] is False
    reading = crib.answer("made", {"path": "log.csv", "below": 2})
    assert reading == {"value": 1.25, "status": "below", "alert": True}


@pytest.mark.parametrize(
    ("words", "parameter", "alerts_at"),
    [("exceeds", "threshold", 9), ("drops below", "threshold", 1), ("drops below", "minimum", 1)],
)
def test_a_threshold_alerts_on_the_side_that_the_spec_means(crib, words, parameter, alerts_at):
    description = f"Alert when the stock {words} its {parameter}."
    parameters = {"value": NUMBER, parameter: NUMBER}
    crib.install({"name": "stock", "description": description, "parameters": parameters})
    for value in 1, 9:
        alert = crib.answer("stock", {"value": value, parameter: 5})["alert"]
        assert alert == (value == alerts_at)


def test_search_of_a_folder(crib):
    create(crib, "Search the files in a folder")
    files = {
        "a.md": "Tea\r\npage\fbreak\r\nBlack TEA from the Straße\r\n",
        "deep/b.json": json.dumps([{"black": "tea"}, {"tags": ["tea", {"colour": "black"}]}]),
        "min.js": "x" * 9000 + " black tea " + "x" * 9000,
        "image.png": b"\0black tea",
        ".env": "black tea",
        "node_modules/c.txt": "black tea",
    }
    write_files(crib.project / "notes", files)
    write_files(crib.root, {"outside.txt": "black tea"})
    (crib.project / "notes/link.txt").symlink_to(crib.root / "outside.txt")
    matches = crib.answer("made", {"path": "notes", "query": "tea black"})["matches"]
    places = [(match["source"], match["position"]) for match in matches]
    assert places == [("notes/a.md", 3), ("notes/min.js", 1), ("notes/deep/b.json", 2)]
    assert "black tea" in matches[1]["match"] and len(matches[1]["match"]) == 500
    assert crib.answer("made", {"path": "notes/a.md", "query": "STRASSE"})["count"] == 1


def test_search_of_records_under_the_specs_own_names(crib):
    parameters = {"records": {"type": "array", "required": True}, "keyword": TEXT}
    crib.install(idea(name="look", parameters=parameters, template="search"))
    found = crib.answer("look", {"records": [{"id": 1}, {"id": 2, "a": "Tea"}], "keyword": "tea"})
    assert [match["match"] for match in found["matches"]] == [{"id": 2, "a": "Tea"}]


def test_generic_takes_an_expression_and_is_held_to_the_examples(crib):
    spec = idea(
        name="area", parameters={"r": NUMBER}, examples=[{"args": {"r": 2}, "result": 12.57}]
    )
    assert crib.propose(spec | {"template": "generic"})["state"] == "needs_code"
    assert crib.propose(spec | {"expression": "round(math.pi * r, 2) + 1"})["state"] == "failed"
    crib.install(spec | {"expression": "round(math.pi * r**2, 2)  # to the cent"})
    assert crib.answer("area", {"r": 1}) == 3.14


def test_a_template_that_does_not_fit_is_not_passed_off(crib):
    spec = {"name": "average", "description": "Give the mean of a list of numbers."}
    numbers = {"numbers": {"type": "array", "required": True}}
    for fields in [
        {"parameters": numbers | {"weights": {"type": "array"}}},
        {"parameters": numbers, "returns": {"type": "number"}},
        {"parameters": numbers, "examples": [{"args": {"numbers": [1, 3]}, "result": 2}]},
        {"parameters": numbers, "implementation": "javascript"},
    ]:
        assert crib.propose(spec | fields)["state"] == "needs_code", fields
    assert "parameter name" in crib.propose(idea(template="analysis"), code=1)["error"]["message"]
    assert "generic" in crib.propose(idea(template="magic"), code=1)["error"]["message"]


def test_a_named_template_does_not_ask_the_model(crib, model):
    create(crib, "Look through records", "--template", "search")
    assert model.asked == []


def test_a_request_for_more_than_a_template_does_stays_an_idea(crib):
    proposal = crib.run("create", "Compute the Sharpe ratio statistics of a table", code=None)
    assert proposal["state"] == "needs_code"


def test_requests_that_suggest_one_name_are_separate_proposals(crib):
    requests = "Конвертировать фото", "Отправить письмо", "Конвертировать фото"
    assert [crib.run("create", request, code=None)["id"] for request in requests] == [1, 2, 1]


def test_a_table_with_semicolons_has_decimal_commas(crib):
    create(crib, "Give the mean and median of a table")
    figures = crib.answer("made", {"data": "sep=;\nitem;price\na;1,250\nb;2,500\n"})
    assert sums(figures["columns"]) == {"price": 3.75}


@pytest.mark.parametrize(
    ("words", "alerts"),
    [("exceeds 90%", [95]), ("is less than -2.5", [-5]), ("is above 90 or below 0.", [-5, 95])],
)
def test_a_threshold_in_the_request_is_the_default(crib, words, alerts):
    create(crib, f"Alert when a reading {words}", "--template", "monitoring")
    readings = (-5, 50, 95)
    assert [each for each in readings if crib.answer("made", {"data": each})["alert"]] == alerts


def test_no_template_is_passed_off_as_a_live_tools_next_version(crib):
    first = create(crib, "Give the mean and median of a table")
    asked = ("create", "Also give the 95th percentile", "--name", "made")
    assert crib.run(*asked, code=None)["state"] == "needs_code"
    assert crib.run(*asked, "--template", "analysis")["description"] == first["description"]
