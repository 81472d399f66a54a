"""`document_query`, on documents that ReportLab, python-docx and Pillow make."""

import docx
import pytest
from agent.conversation import settle
from agent.pack import install
from docx.oxml import OxmlElement
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

PAGES = [
    "The parties meet at the café on Mondays.",
    "Either party may terminate with ninety days of notice.",
    "The fee is 400 euros a month.",
]


@pytest.fixture(scope="module")
def crib(shared_crib):
    install(shared_crib, "document-query")
    write_pdf(shared_crib.project / "contract.pdf")
    return shared_crib


def write_pdf(path, **options):
    canvas = Canvas(str(path), **options)
    for page in PAGES:
        canvas.drawString(72, 720, page)
        canvas.showPage()
    canvas.save()


def read(crib, document, **more):
    return crib.answer("document_query", {"document": document, **more})


def test_a_pdf_is_read_whole_or_in_parts(crib):
    whole = read(crib, "contract.pdf")
    assert [line for line in whole["text"].splitlines() if line] == PAGES
    first = read(crib, "contract.pdf", max_characters=50)
    rest = read(crib, "contract.pdf", offset=first["next_offset"])
    assert first["text"] + rest["text"] == whole["text"] and rest["next_offset"] is None


def test_a_word_file_keeps_its_order_and_its_table(crib):
    document = docx.Document()
    document.add_heading("Stock")
    document.add_paragraph("Counted at the ").add_run("café").bold = True
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Tea", "4"], strict=True):
        cell.text = text
    document.add_paragraph("The end")
    document.save(crib.project / "stock list.docx")
    text = read(crib, (crib.project / "stock list.docx").as_uri())["text"]
    assert text == "Stock\n\nCounted at the café\n\nTea | 4\n\nThe end"


def test_a_word_file_keeps_its_hyphens_its_exponents_and_the_cells_of_a_form(crib):
    document = docx.Document()
    paragraph = document.add_paragraph()
    paragraph.add_run("5").element.append(OxmlElement("w:noBreakHyphen"))
    paragraph.add_run("7").element.append(OxmlElement("w:cr"))
    paragraph.add_run("10")
    paragraph.add_run("2").font.superscript = True
    name, amount = document.add_table(1, 2).rows[0].cells
    name.text, amount.text = "Tea", "4"
    control, content = OxmlElement("w:sdt"), OxmlElement("w:sdtContent")
    amount._tc.addprevious(control)
    control.append(content)
    content.append(amount._tc)
    document.save(crib.project / "form.docx")
    assert read(crib, "form.docx")["text"] == "5-7\n10^2\n\nTea | 4"


@pytest.mark.parametrize("charset, word", [("windows-1251", "Чай"), ("shift_jis", "お茶")])
def test_a_saved_page_keeps_its_charset_its_indents_and_its_cells(crib, charset, word):
    page = f'<meta charset="{charset}"><pre>  a\n    b</pre><table><tr><td>{word}<td>10<sup>2</sup>'
    (crib.project / "saved.html").write_bytes(page.encode(charset))
    assert read(crib, "saved.html")["text"] == f"  a\n    b\n\n{word} | 10^2"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_markdown_reads_the_same_however_it_was_saved(crib, encoding):
    (crib.project / "notes.md").write_bytes("# Café\r\n\r\n€5\r\n".encode(encoding))
    assert read(crib, "notes.md")["text"] == "# Café\n\n€5"


@pytest.mark.parametrize("encoding, text", [("windows-1252", "Café €5"), ("shift_jis", "お茶")])
def test_other_text_is_refused_until_its_encoding_is_named(crib, encoding, text):
    (crib.project / "old.txt").write_bytes(text.encode(encoding))
    error = crib.error("document_query", {"document": "old.txt"})
    assert error["code"] == "DATA_FORMAT_ERROR" and "old.txt" in error["message"]
    assert "UTF-8" in error["suggestion"] and "`encoding`" in error["suggestion"]
    assert read(crib, "old.txt", encoding=encoding)["text"] == text


def test_a_url_needs_a_grant_and_is_read_in_its_own_charset(crib, server):
    page = "<h1>Чай</h1><style>h1 {}</style><p>Tea &amp; cake</p>".encode("koi8-r")
    url = server.route("/menu", page, headers={"Content-Type": "text/html; charset=koi8-r"})
    assert crib.error("document_query", {"document": url})["code"] == "PERMISSION_DENIED"
    crib.run("grant", "document_query", "net", server.host)
    assert read(crib, url)["text"] == "Чай\n\nTea & cake"
    assert "404" in crib.error("document_query", {"document": server.url("/absent")})["message"]


def test_a_question_is_answered_from_cited_passages(crib, model):
    args = {"document": "contract.pdf", "queries": ["What notice does termination need?"]}
    model.will_say("Ninety days [1].")
    (answered,) = crib.answer("document_query", args)["answers"]
    assert answered["answer"] == "Ninety days [1]."
    assert answered["passages"] == [{"number": 1, "page": 2, "text": PAGES[1]}]
    assert f"[1] {PAGES[1]}" in model.told(0) and PAGES[2] not in model.told(0)

    settle(crib, model_provider="none")
    alone = crib.call("document_query", args)
    assert alone["result"]["answers"] == [answered | {"answer": None}]
    assert "model_provider" in alone["warnings"][0]


def test_a_scan_a_locked_pdf_and_half_a_file_say_what_they_are(crib):
    Image.new("RGB", (80, 80)).save(crib.project / "scan.pdf")
    write_pdf(crib.project / "locked.pdf", encrypt="a password")
    (crib.project / "half.pdf").write_bytes((crib.project / "contract.pdf").read_bytes()[:900])
    for name, why in {"scan": "OCR", "locked": "encrypted", "half": "damaged"}.items():
        error = crib.error("document_query", {"document": f"{name}.pdf"})
        assert error["code"] == "DATA_FORMAT_ERROR" and why in error["message"]
