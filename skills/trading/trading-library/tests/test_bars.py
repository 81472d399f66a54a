"""Checks the reading of bars, dates and numbers."""

import tempfile
from pathlib import Path

import pytest
from bar_dates import stamps
from bars import Bars, read_market, read_one, trading_days
from samples import along, cautions, code_of, wandering

from toolcrib import ToolError

HEAD = "date,open,high,low,close,volume\n"
CLEAN = Bars(
    ["2024-01-12", "2024-01-15"], [1000.5, 2], [1200, 3], [900, 1], [1100.25, 2.5], [1500000, 20]
)


def saved(text, encoding="utf-8"):
    path = Path(tempfile.mkdtemp(), "X.csv")
    path.write_bytes(text.encode(encoding))
    return str(path)


@pytest.mark.parametrize(
    "text",
    [
        "Date,X.Open,X.High,X.Low,X.Close,X.Volume,X.Adjusted\n"
        "2024-01-12,1000.5,1200,900,1100.25,1500000,1\n2024-01-15,2,3,1,2.5,20,1\n",
        "Prices for X\r\nDate,Close/Last,Volume,Open,High,Low\r\n01/15/2024,$2.50,20,$2,$3,$1\r\n"
        '01/12/2024,"$1,100.25","1,500,000","$1,000.50",$1200,$900\r\n\r\n',
        "DATE;OPEN;HIGH;LOW;CLOSE;VOLUME\n12.01.2024;1.000,50;1200;900;1.100,25;1.500.000\n"
        "15.01.2024;2;3;1;2,50;20\n",
        "date\topen\thigh\tlow\tclose\tvolume\nJan 12, 2024\t1000.5\t1200\t900\t1100.25\t1.5M\n"
        "Jan 15, 2024\t2\t3\t1\t2.5\t20\nTotal\t1002.5\t1203\t901\t1102.75\t1500020",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_like_a_clean_one(text, encoding):
    assert read_one(saved(text, encoding), "X") == CLEAN


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        ("01/02/2024,1,1,1,1,1\n01/03/2024,1,1,1,1,1", "DATA_FORMAT_ERROR"),
        ("2024-01-02,1,1,2,1,1", "DATA_FORMAT_ERROR"),
        ("2024-01-02,1,1,1,1,1,500", "DATA_FORMAT_ERROR"),
        ("2024-13-45,1,1,1,1,1", "DATA_FORMAT_ERROR"),
        ('2024-01-02,"1,234","1,234","1,234","1,234",1', "DATA_FORMAT_ERROR"),
        ('2024-01-02,1.5,"1,5",1.5,1.5,1', "DATA_FORMAT_ERROR"),
        ("2024-01-02,1,1,1,x,1", "DATA_FORMAT_ERROR"),
        ("2024-01-02,1,1,1,-1,1", "DATA_FORMAT_ERROR"),
        ("2024-01-02,1,1,1,1,1\n2024-01-02,1,1,1,1,1", "DATA_FORMAT_ERROR"),
    ],
)
def test_doubtful_rows_are_refused(rows, code):
    assert code_of(read_one, saved(HEAD + rows), "X") == code


def test_rows_columns_maps_and_folders_agree():
    columns = wandering(5)
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    path = saved(
        "\n".join(",".join(map(str, row)) for row in [columns, *(each.values() for each in rows)])
    )
    wanted = {"X": read_one(columns, "X")}
    assert read_market({"X": rows}) == read_market(str(Path(path).parent)) == wanted
    assert read_market([{**row, "symbol": "X"} for row in rows]) == wanted


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        (["20240112", 45306], ["2024-01-12", "2024-01-15"]),
        (["12-Jan-24", "January 15th, 2024"], ["2024-01-12", "2024-01-15"]),
        (["2024/1/12", "20240115 16:00"], ["2024-01-12", "2024-01-15"]),
        (["1/15/24 9:30 AM", "1/15/24 1:05 PM"], ["2024-01-15T09:30:00", "2024-01-15T13:05:00"]),
        ([1705329000000, "2024-01-15T15:00:00Z"], ["2024-01-15T09:30:00", "2024-01-15T10:00:00"]),
    ],
)
def test_dates_and_times(cells, wanted):
    assert stamps(cells, None, "X") == wanted


def test_the_caller_settles_day_and_month():
    path = saved(HEAD + "01/02/2024,1,1,1,1,1")
    assert read_one(path, "X", "day-first").dates == ["2024-02-01"]
    assert read_one(path, "X", "month-first").dates == ["2024-01-02"]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        ("absent.csv", "INVALID_INPUT"),
        ("a\0b", "INVALID_INPUT"),
        ([], "MISSING_PARAMETER"),
        ([["open", "high", "low", "close", "volume"]], "INSUFFICIENT_DATA"),
        ([1, 2], "DATA_FORMAT_ERROR"),
        ({"open": [1], "close": [1, 2]}, "DATA_FORMAT_ERROR"),
        ([["open", "high", "low"], [1, 1, 1]], "MISSING_COLUMNS"),
        ({"Y": along([5])}, "INSUFFICIENT_DATA"),
        ({**along([5]), "CLOSE": [5]}, "DATA_FORMAT_ERROR"),
    ],
)
def test_what_is_not_bars_is_refused(data, code):
    assert code_of(read_one, data, "X") == code


def test_what_is_not_a_table_is_refused():
    assert code_of(read_one, saved(""), "X") == "DATA_FORMAT_ERROR"
    assert code_of(read_one, saved("PK\x03\x04"), "X") == "DATA_FORMAT_ERROR"
    assert code_of(read_one, tempfile.mkdtemp(), "X") == "INSUFFICIENT_DATA"


def test_a_market_needs_dates_of_one_kind():
    daily = along([5, 6])
    minutes = {**daily, "date": ["2024-01-02"] * 2, "time": ["09:30", "09:31"]}
    undated = {name: column for name, column in daily.items() if name != "date"}
    assert trading_days(read_market({"A": minutes})) == ["2024-01-02"]
    assert code_of(read_market, {"A": daily, "B": minutes}) == "DATA_FORMAT_ERROR"
    assert code_of(read_market, undated) == "MISSING_COLUMNS"
    assert read_one({"x": undated}, "X")[1:].labels() == [1]


def test_empty_and_odd_rows_are_warnings():
    with cautions() as codes:
        bars = read_one(saved(HEAD + "2024-01-02,null,null,null,null,0\n2024-01-03,1,2,1,3,1"), "X")
    assert (bars.close, codes) == ([3], ["ROWS_SKIPPED", "ODD_BARS"])


@pytest.mark.parametrize(
    "text",
    [
        "ticker," + HEAD + "AAPL,2024-01-02,1,1,1,1,1\n,2024-01-03,1,1,1,1,1",
        "ticker," + HEAD + "AAPL.US,2024-01-02,1,1,1,1,1",
        "Date,AAPL.Open,AAPL.High,AAPL.Low,AAPL.Close,AAPL.Volume\n2024-01-02,1,1,1,1,1",
        "date,open_aapl,high_aapl,low_aapl,close_aapl,volume_aapl\n2024-01-02,1,1,1,1,1",
        "Price,Close,High,Low,Open,Volume\nTicker,AAPL,AAPL,AAPL,AAPL,AAPL\n2024-01-02,1,1,1,1,1",
    ],
)
def test_a_table_that_names_a_ticker_is_not_anothers(text):
    assert code_of(read_one, saved(text), "TSLA") == "INSUFFICIENT_DATA"
    assert read_one(saved(text), "aapl").dates[0] == "2024-01-02"


@pytest.mark.parametrize("head", [HEAD, "date,Bid Open,Bid High,Bid Low,Bid Close,Volume\n"])
def test_a_name_of_a_file_counts_only_in_a_folder(head):
    path = Path(saved(head + "2024-01-02,1,1,1,1,1"))
    assert read_one(str(path), "TSLA") == read_one(str(path.parent), "X")
    assert code_of(read_one, str(path.parent), "TSLA") == "INSUFFICIENT_DATA"


def test_a_named_zone_becomes_new_yorks():
    cells = ["20150102 09:30:00 US/Eastern", "20150102  08:35:00 US/Central"]
    cells += ["20150102 14:40:00 Europe/London", "20150102 14:45:00 UTC"]
    assert stamps(cells, None, "X") == [f"2015-01-02T09:{at}:00" for at in (30, 35, 40, 45)]
    assert stamps(cells[:1], None, "X") == ["2015-01-02"]
    assert code_of(stamps, ["20150102 09:30:00 No/Where"], None, "X") == "DATA_FORMAT_ERROR"


@pytest.mark.parametrize("event", ["0.47 Dividend,,,,,", "7:1 Stock Splits", "4/1 Stock Split"])
def test_a_table_pasted_from_yahoo(event):
    head = (
        "Date,Open,High,Low,Close Close price adjusted for splits.,Adj Close Adjusted close price "
        "adjusted for splits and dividend and/or capital gain distributions.,Volume\n"
    )
    with cautions() as codes:
        bars = read_one(saved(f"{head}2015-02-05,2,4,1,3,2.5,9\n2015-02-05,{event}"), "X")
    assert (bars.close, codes) == ([3], ["ROWS_SKIPPED"])


def test_a_file_that_is_not_unicode_is_refused():
    text = "Datum;Eröffnung;Hoch;Tief;Schluss;Volumen\n15.01.2024;2 €;3 €;1 €;2,50 €;20\n"
    assert read_one(saved(text), "X")
    with pytest.raises(ToolError, match=r"X\.csv is not UTF-8"):
        read_one(saved(text, "cp1252"), "X")
