"""Turns a document's bytes into pages of text. Only a PDF has more than one."""

import codecs
import io
import re
import zipfile
from xml.etree import ElementTree

import charsets
import pypdf
import web_page
import word_file

from toolcrib import ToolError

MAX_BYTES = 30 << 20


def _unreadable(why: str) -> ToolError:
    return ToolError("DATA_FORMAT_ERROR", f"The document {why}.", parameter="document")


def read(
    data: bytes, media_type: str, name: str = "The document", encoding: str | None = None
) -> tuple[str, list[str]]:
    if len(data) > MAX_BYTES:
        raise ToolError("OUT_OF_RANGE", "The document is over 30 MB.", parameter="document")
    if re.match(rb"\s*%PDF-", data.removeprefix(codecs.BOM_UTF8)[:1024]):
        return "pdf", _pdf(data)
    if data.startswith(b"PK\3\4"):
        return "docx", [_docx(data)]
    charset = charsets.stated(data, media_type, encoding)
    try:
        text = data.decode(charset).removeprefix("\ufeff")
    except UnicodeError:
        raise ToolError(
            "DATA_FORMAT_ERROR",
            f"{name} is not PDF, DOCX or text in {charset.upper()}.",
            parameter="document",
            suggestion="If it is text, save it as UTF-8, or pass `encoding`, such as windows-1252.",
        ) from None
    if "\0" in text:
        raise _unreadable("is not PDF, DOCX, HTML or text")
    if "html" in media_type or re.match(r"\s*<(!doctype html|html)", text[:1024], re.I):
        return "html", [web_page.text_of(text)]
    return "text", [re.sub(r"\r\n?", "\n", text)]


def _pdf(data: bytes) -> list[str]:
    try:
        return [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(data)).pages]
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
        raise _unreadable("is encrypted") from None
    except (pypdf.errors.PyPdfError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise _unreadable(f"is a damaged PDF: {error}") from None


def _docx(data: bytes) -> str:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if archive.getinfo("word/document.xml").file_size > 4 * MAX_BYTES:
            raise _unreadable("unpacks to over 120 MB")
        return word_file.text_of(ElementTree.fromstring(archive.read("word/document.xml")))
    except (KeyError, zipfile.BadZipFile, ElementTree.ParseError, RecursionError):
        raise _unreadable("is an archive, but not a whole Word file") from None
