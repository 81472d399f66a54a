"""Checks the readers on small documents, and the ranking."""

import io
import zipfile

import pytest
from passages import Index
from readers import read

import toolcrib


def packed(name, text):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(name, text)
    return data.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_reads_the_same_however_it_was_saved(encoding):
    assert read("Café\r\n€5".encode(encoding), "") == ("text", ["Café\n€5"])


def test_a_word_file_keeps_its_table_and_drops_what_was_deleted():
    row = "<tr><tc><p><t>Tea</t></p></tc><tc><p><t>4</t></p></tc></tr>"
    body = f'<body xmlns="w"><p><t>Stock</t><del><t>old</t></del></p><tbl>{row}</tbl></body>'
    assert read(packed("word/document.xml", body), "") == ("docx", ["Stock\n\nTea | 4\n\n"])


def raised(text):
    return f'<r><rPr><vertAlign val="superscript"/></rPr><t>{text}</t></r>'


@pytest.mark.parametrize(
    "body, text",
    [
        ("<t>555</t><noBreakHyphen/><t>0100</t><cr/><t>4</t><ptab/><t>5</t>", "555-0100\n4\t5"),
        (
            "<tr><tc><t>A</t></tc><sdt><sdtContent><tc><t>4</t></tc></sdtContent></sdt></tr>",
            "A | 4\n",
        ),
        (f"<t>10</t>{raised('-')}{raised(3)}<t> on the 1</t>{raised('st')}", "10^-3 on the 1st"),
        ("<f><num><t>1</t></num><den><t>x</t><sup><t>2</t></sup></den></f>", "(1)/(x^2)"),
    ],
)
def test_what_word_sets_apart_does_not_run_together(body, text):
    assert read(packed("word/document.xml", f'<body xmlns="w">{body}</body>'), "")[1] == [text]


@pytest.mark.parametrize(
    "html, text",
    [
        ("<table><tr><th>A<th>B<tr><td>1<td>2</table>3", "A | B\n\n1 | 2\n\n3"),
        ("<table><tr><td></td> <td><p>1</p></td><td><tr><td>2</table>", "| 1 |\n\n2"),
        ("10<sup>2</sup>, 2<sup>n+1</sup>, x<sup>2</sup>y", "10^2, 2^(n+1), x^(2)y"),
        ("2<sup>2<sup>n</sup></sup> on the 4<sup>th</sup>", "2^(2^n) on the 4th"),
        ("H<sub>2</sub>O, 101<sub>2</sub>", "H2O, 101_2"),
        (
            "a  b<pre>\r\nif x:\r\n    <b>y</b>\n\n\n\tz\n</pre>c",
            "a b\n\nif x:\n    y\n\n\n\tz\n\nc",
        ),
        ("<header>1</header><main>2<hr>3</main>", "1\n\n2\n\n3"),
    ],
)
def test_a_page_reads_as_it_is_shown(html, text):
    assert read(html.encode(), "text/html") == ("html", [text])


@pytest.mark.parametrize(
    "head, encoding, text",
    [
        ('<meta charset="koi8-r">', "koi8-r", "Чай"),
        ("<META CHARSET = 'windows-1251'>", "cp1251", "Чай"),
        ('<meta http-equiv=Content-Type content="text/html; charset=koi8-r">', "koi8-r", "Чай"),
        ('<?xml version="1.0" encoding="koi8-r"?>', "koi8-r", "Чай"),
        ("<!-- <meta charset=koi8-r> --><script charset=koi8-r></script>", "utf-8", "Café"),
        ("<meta charset=iso-8859-1>", "cp1252", "€5"),
        ("<meta charset=iso-8859-1>", "utf-8-sig", "Café"),
        ("<meta charset=utf-16>", "utf-8", "Café"),
        ("<meta charset=unheard-of>", "utf-8", "Café"),
    ],
)
def test_a_page_is_read_in_the_charset_that_it_has(head, encoding, text):
    assert read((head + text).encode(encoding), "text/html")[1] == [text]


def test_the_charset_from_a_server_holds_for_plain_text():
    assert read("Tea, чай".encode("koi8-r"), "text/plain; charset=koi8-r")[1] == ["Tea, чай"]


def test_a_tag_that_plain_text_quotes_declares_nothing():
    text = "Café: write `<meta charset=koi8-r>`."
    assert read(text.encode(), "")[1] == [text]


@pytest.mark.parametrize("media_type", ["", "text/plain; charset=utf-8"])
@pytest.mark.parametrize("encoding, text", [("cp1252", "Café"), ("shift_jis", "お茶")])
def test_other_text_is_refused_until_its_encoding_is_named(media_type, encoding, text):
    with pytest.raises(toolcrib.ToolError) as refusal:
        read(text.encode(encoding), media_type, "old.txt")
    assert "old.txt" in refusal.value.message and "UTF-8" in refusal.value.suggestion
    assert read(text.encode(encoding), media_type, "old.txt", encoding)[1] == [text]


@pytest.mark.parametrize("data", [packed("other", ""), b"\x89PNG\0\0"])
def test_other_files_are_refused(data):
    with pytest.raises(toolcrib.ToolError) as refusal:
        read(data, "")
    assert refusal.value.code == "DATA_FORMAT_ERROR"


def test_the_passage_with_the_rare_words_comes_first():
    filler = "The parties meet at the office. " * 100
    best = Index([filler, "Terminating needs ninety days of notice.", filler]).best(
        "termination notice"
    )
    assert best == [(2, "Terminating needs ninety days of notice.")]


@pytest.mark.parametrize("query", ["café", "office"])
def test_a_ligature_or_a_separate_accent_matches_its_plain_form(query):
    written = "The cafe\u0301 by the o\ufb03ce."
    assert Index(["Nothing here.", written]).best(query) == [(2, written)]
