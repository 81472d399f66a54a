"""Finds the table inside CSV text: its delimiter, its header and its data rows. Cells stay text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from toolcrib import ToolError

# Commas come last because they also occur in numbers and prose, so they should lose a tie.
DELIMITERS = "\t;|,"
SAMPLE_ROWS = 200
TOTAL_LABEL = re.compile(r"(grand )?totals?:?|sum:?|summe:?|gesamt:?", re.IGNORECASE)


class Row(NamedTuple):
    """A row without its trailing empty cells, and the line on which it starts."""

    line: int
    cells: list[str]


class Table(NamedTuple):
    """Column names, and rows that all have one cell per name."""

    delimiter: str
    names: list[str]
    rows: list[Row]


def read_table(
    text: str,
    delimiter: str | None,
    header_line: int | None,
    footer_rows: int | None,
    doubts: list[str],
) -> Table:
    """Read the table, working out each setting that is None and adding every guess to `doubts`."""
    if "\0" in text:
        message = "The text holds NUL characters, so it is UTF-16 or a binary file."
        raise ToolError(
            "DATA_FORMAT_ERROR", message, parameter="text", suggestion="Save it as CSV in UTF-8."
        )
    if "\ufffd" in text:
        doubts.append("Some characters were lost in decoding (U+FFFD). Save the file as UTF-8.")
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\u00a0", " ")
    # Text copied from a chat often keeps its code fence. Its line break stays, so that line numbers
    # hold.
    if fenced := re.fullmatch(r"```\w*(\r?\n.*)```\s*", text, re.DOTALL):
        text = fenced[1]
    if hint := re.match(r'"?sep=([^\r\n"])"?[,;\t ]*(?=[\r\n]|$)', text, re.IGNORECASE):
        delimiter = delimiter or hint[1]
        text = text[hint.end() :]
    delimiter = delimiter or _find_delimiter(text, doubts)
    rows = list(_rows(text, delimiter))
    if not rows:
        raise ToolError("INSUFFICIENT_DATA", "The text has no rows.", parameter="text")
    header, rows = _split_header(rows, header_line, doubts)
    rows = _drop_footer(rows, footer_rows, doubts)
    if repeats := [row.line for row in rows if row.cells == header and len(header) > 1]:
        doubts.append(
            f"Left out {len(repeats)} repeat(s) of the header, first on line {repeats[0]}."
        )
        rows = [row for row in rows if row.cells != header]
    if wide := [row.line for row in rows if header and len(row.cells) > len(header)]:
        doubts.append(
            f"{len(wide)} row(s) have more cells than the header, "
            f"first on line {wide[0]}. Check its quotes."
        )
    width = max([len(header), *(len(row.cells) for row in rows)])
    padded = [Row(row.line, row.cells + [""] * (width - len(row.cells))) for row in rows]
    return Table(delimiter, _names(header + [""] * (width - len(header)), doubts), padded)


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    # The lenient reader lets an unclosed quote swallow the rest of the file, and the strict one
    # refuses a space after a closing quote. A blank last line tells them apart: it only goes
    # missing inside an open quote.
    reader = csv.reader(
        [*io.StringIO(text, newline=""), "\n"], delimiter=delimiter, skipinitialspace=True
    )
    line, pending = 1, None
    try:
        for raw in reader:
            if pending:
                yield pending
            cells = [cell.strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            pending = Row(line, cells) if cells else None
            line = reader.line_num + 1
    except csv.Error as error:
        raise ToolError("DATA_FORMAT_ERROR", f"Line {line}: {error}.", parameter="text") from None
    if pending:
        message = f"The row on line {pending.line} opens a quote that is never closed."
        raise ToolError(
            "DATA_FORMAT_ERROR",
            message,
            parameter="text",
            suggestion='Write a literal quote as "".',
        )


def _usual_width(rows: list[Row]) -> tuple[int, int]:
    """The commonest width above one, and how many rows have it."""
    widths = Counter(len(row.cells) for row in rows[:SAMPLE_ROWS] if len(row.cells) > 1)
    return widths.most_common(1)[0] if widths else (1, 0)


def _find_delimiter(text: str, doubts: list[str]) -> str:
    lines = text.strip().splitlines()[:SAMPLE_ROWS]
    body = "\n".join(lines[1:])
    if (
        "," in body
        and not set(lines[0]) & set(DELIMITERS)
        and re.fullmatch(r"[-\d.,\s]+", body)
        and "\t" not in body
    ):
        doubts.append(
            "Read as one column of numbers that contain commas. "
            "Pass delimiter ',' if they are columns."
        )
        return ";"
    scores = {}
    for candidate in DELIMITERS:
        try:
            sample = list(islice(_rows(text, candidate), SAMPLE_ROWS))
        except ToolError:
            continue
        width, count = _usual_width(sample)
        # Every row from the header on should split. Rows that end in empty cells are short, so they
        # count too.
        scores[candidate] = (sum(len(row.cells) > 1 for row in sample), count, width)
    best = max(scores, key=lambda candidate: scores[candidate][:2], default=",")
    if scores.get(best, (0,))[0] == 0:
        return ","
    if rivals := [
        other for other in scores if other != best and scores[other][:2] == scores[best][:2]
    ]:
        doubts.append(
            f"Both {best!r} and {rivals[0]!r} split the rows evenly; "
            f"used {best!r}. Pass delimiter to choose."
        )
    return best


def _split_header(
    rows: list[Row], header_line: int | None, doubts: list[str]
) -> tuple[list[str], list[Row]]:
    if header_line == 0:
        return [], rows
    if header_line is not None:
        for index, row in enumerate(rows):
            if row.line == header_line:
                return row.cells, rows[index + 1 :]
        raise ToolError(
            "OUT_OF_RANGE", f"No row starts on line {header_line}.", parameter="header_line"
        )
    width, _ = _usual_width(rows)
    full = (
        i
        for i, row in enumerate(rows)
        if len(row.cells) >= width and not row.cells[0].startswith("# ")
    )
    index = next(full, 0)
    line, header = rows[index]
    if index:
        doubts.append(
            f"Took line {line} as the header and left out the text above it. "
            "Pass header_line to choose."
        )
    if any(re.fullmatch(r"[-+]?\d[\d.,/: -]*", cell) for cell in header):
        doubts.append(
            f"The header on line {line} holds numbers. Pass header_line 0 if it is a row of data."
        )
    return header, rows[index + 1 :]


def _drop_footer(rows: list[Row], footer_rows: int | None, doubts: list[str]) -> list[Row]:
    if footer_rows is not None:
        return rows[: max(0, len(rows) - int(footer_rows))]
    end = len(rows)
    if _usual_width(rows)[1] > len(rows[:SAMPLE_ROWS]) / 2:
        start = end
        while start > 1 and len(rows[start - 1].cells) == 1:
            start -= 1
        # A lone cell is a note only below a blank line; otherwise it is a record with missing
        # values.
        if start < end and rows[start].line > rows[start - 1].line + 1:
            end = start
    if end > 1 and TOTAL_LABEL.fullmatch(next(cell for cell in rows[end - 1].cells if cell)):
        end -= 1
    if end < len(rows):
        doubts.append(
            f"Left out a total or notes from line {rows[end].line} on. "
            "Pass footer_rows 0 to keep them."
        )
    return rows[:end]


def _names(header: list[str], doubts: list[str]) -> list[str]:
    names = [name or f"column_{position}" for position, name in enumerate(header, 1)]
    for name, count in Counter(names).items():
        if count > 1:
            doubts.append(f"{count} columns are named {name!r}.")
    return names
