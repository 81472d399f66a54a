"""Bars read the same, however a broker or a spreadsheet saved them."""

from datetime import UTC, datetime
from typing import NamedTuple

import pytest
from trading.prices import ALL_TIME, GAP_UPS, made_up, result

PRICES = ["open", "high", "low", "close"]
# Prices in the thousands, so that each form shows its marks.
BARS = made_up(1, 30)["T1"].round({"volume": -4})
BARS[PRICES] = (BARS[PRICES] * 20).round(2)
GERMAN = str.maketrans(",.", ".,")


class Form(NamedTuple):
    head: str
    row: str
    foot: str = ""
    encoding: str = "utf-8"
    newest_first: bool = False


FORMS = {
    "Yahoo": Form(
        "Date,Open,High,Low,Close,Adj Close,Volume", "{d:%Y-%m-%d},{o:.6f},{h},{l},{c},1.5,{v}"
    ),
    "yfinance": Form(
        "Price,Close,High,Low,Open,Volume\nTicker,X,X,X,X,X\nDate,,,,,",
        "{d:%Y-%m-%d} 00:00:00-05:00,{c},{h},{l},{o},{v}",
    ),
    "Nasdaq": Form(
        "Date,Close/Last,Volume,Open,High,Low",
        '{d:%m/%d/%Y},"${c:,.2f}",{v},${o},${h},${l}',
        newest_first=True,
    ),
    "Investing.com": Form(
        '"Date","Price","Open","High","Low","Vol.","Change %"',
        '"{d:%b %d, %Y}","{c:,.2f}","{o:,.2f}","{h:,.2f}","{l:,.2f}","{millions:.2f}M","-0.5%"',
        encoding="utf-8-sig",
        newest_first=True,
    ),
    "Stooq": Form(
        "<TICKER>,<PER>,<DATE>,<TIME>,<OPEN>,<HIGH>,<LOW>,<CLOSE>,<VOL>,<OPENINT>",
        "X.US,D,{d:%Y%m%d},000000,{o},{h},{l},{c},{v},0",
    ),
    "MetaTrader": Form(
        "<DATE>\t<OPEN>\t<HIGH>\t<LOW>\t<CLOSE>\t<TICKVOL>\t<VOL>\t<SPREAD>",
        "{d:%Y.%m.%d}\t{o}\t{h}\t{l}\t{c}\t7\t{v}\t1",
        encoding="utf-16",
    ),
    "TradingView": Form(
        "time,open,high,low,close,Volume,Volume MA", "{seconds},{o},{h},{l},{c},{v},NaN"
    ),
    "Barchart": Form(
        "Time,Open,High,Low,Last,Change,%Chg,Volume,Open Int",
        "{d:%m/%d/%Y},{o},{h},{l},{c},1,+1%,{v},0",
        foot='"Downloaded as of 03-01-2022 04:00pm CST"',
        newest_first=True,
    ),
    "a ticker prefix": Form(
        '"Index","X.Open","X.High","X.Low","X.Close","X.Volume","X.Adjusted"',
        "{d:%Y-%m-%d},{o},{h},{l},{c},{v},2",
    ),
    "Google Sheets": Form(
        "Date,Open,High,Low,Close,Volume", "{d.month}/{d.day}/{d.year} 16:00:00,{o},{h},{l},{c},{v}"
    ),
    "Excel, with a title and a total": Form(
        "Prices of X,,,,,\n,,,,,\nDATE,OPEN,HIGH,LOW,CLOSE,VOLUME",
        '{d:%d-%b-%y}," ${o:,.2f} "," ${h:,.2f} "," ${l:,.2f} "," ${c:,.2f} ","{v:,}"',
        foot=",,,,,\nTotal,1,1,1,1,1",
    ),
    "German Excel": Form(
        "sep=;\nDatum;Eröffnung;Hoch;Tief;Schlusskurs;Volumen",
        "{d:%d.%m.%Y};{german[o]} €;{german[h]} €;{german[l]} €;{german[c]} €;{german[v]}",
        encoding="utf-8-sig",
        newest_first=True,
    ),
}


def saved(form):
    rows = []
    for day, *numbers in BARS.itertuples(index=False):
        fields = dict(zip("ohlcv", numbers, strict=True))
        opening = datetime.fromisoformat(f"{day} 14:30").replace(tzinfo=UTC)
        german = {name: f"{value:,}".translate(GERMAN) for name, value in fields.items()}
        more = {"d": opening, "seconds": int(opening.timestamp()), "millions": fields["v"] / 1e6}
        rows.append(form.row.format(german=german, **fields, **more))
    text = "\n".join([form.head, *(reversed(rows) if form.newest_first else rows), form.foot])
    return text.replace("\n", "\r\n").encode(form.encoding)


def asking(data, **more):
    """These indicators use every column."""
    names = ["9_20_cloud", "atr", "gap", "vol_mult"]
    return {"ticker": "X", "data": data, "indicators": names, "lookback_period": 2, **more}


@pytest.fixture(scope="module")
def clean():
    return {}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_reads_like_clean_columns(desk, clean, form):
    if not clean:
        clean |= desk.answer("indicator_calculator", asking(BARS.to_dict("list")))["indicators"]
    (desk.project / "export.csv").write_bytes(saved(FORMS[form]))
    assert desk.answer("indicator_calculator", asking("export.csv"))["indicators"] == clean


def test_a_file_that_is_not_unicode_is_refused_by_name(desk):
    (desk.project / "X.csv").write_bytes(saved(FORMS["German Excel"]._replace(encoding="cp1252")))
    error = desk.error("indicator_calculator", asking("X.csv"))
    assert error["message"] == "X.csv is not UTF-8. Save it as CSV in UTF-8."


def test_ambiguous_dates_are_refused_until_the_order_is_given(desk):
    rows = "Date,Open,High,Low,Close,Volume\n01/02/2024,1,1,1,1,1\n01/03/2024,1,1,1,1,1\n"
    (desk.project / "X.csv").write_text(rows)
    error = desk.error("indicator_calculator", asking("X.csv"))
    assert (error["code"], error["parameter"]) == ("DATA_FORMAT_ERROR", "date_order")
    assert "01/02/2024" in error["message"]
    read = result(desk, "indicator_calculator", **asking("X.csv", date_order="day-first"))
    assert read["indicators"]["atr"]["dates"] == ["2024-02-01", "2024-03-01"]


def test_a_bad_cell_is_named_with_its_row(desk):
    (desk.project / "X.csv").write_text("Open,High,Low,Close,Volume\n1,1,1,1,1\n1,1,1,#REF!,1\n")
    error = desk.error("indicator_calculator", asking("X.csv"))
    assert error["message"] == "X.csv, row 3: the close is '#REF!', not a number."


@pytest.mark.parametrize(
    "tool", ["indicator_calculator", "quick_backtester"], ids=["WebAssembly", "native"]
)
def test_a_file_outside_the_project_needs_a_grant(desk, tool):
    BARS.to_csv(path := desk.user / "X.csv", index=False)
    native = {"scanner_code": GAP_UPS, "data": str(path), **ALL_TIME}
    asked = asking(str(path)) if tool == "indicator_calculator" else native
    assert desk.error(tool, asked)["code"] == "PERMISSION_DENIED"
